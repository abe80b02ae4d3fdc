import asyncio
import threading

import pytest

from support.plans import drive
from support.studies import lines_of
from xbench import api
from xbench.engine.cache import Cache
from xbench.engine.engine import Engine, Trace
from xbench.engine.tool_runner import wrap
from xbench.engine.trace import Listener
from xbench.engine.trim import trim
from xbench.model.limits import MAX_LOG_BYTES


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XBENCH_CACHE", str(tmp_path / "cache"))
    return Cache.default()


@pytest.fixture
def calls(tmp_path):
    return tmp_path / "calls"


def shell(version="1", **fields):
    found = api.Installation(argv=("/bin/sh",), version=version, **fields)
    return api.Tool(name="sh", find=lambda _: found, hint="")


def step(script, **fields):
    return api.Step(**{"name": "work", "tool": shell(), "args": ("-c", script), **fields})


def perform(script, **fields):
    return drive(api.run(step(script, **fields)))


class Recorder(Listener):
    def __init__(self):
        self.reasons, self.messages = [], []

    def step_started(self, key, label, step, reason):
        self.reasons.append(reason)

    def announce(self, message):
        self.messages.append(message)


def test_a_step_runs_again_only_when_its_content_changes():
    heard = Recorder()

    def copy(text="a", script="cp in out", version="1", name="work"):
        inputs = {"in": api.Blob.of(text)}
        plan = api.run(
            step(script, inputs=inputs, outputs=("out",), tool=shell(version), name=name)
        )
        result = drive(plan, listener=heard)
        assert result.output("out").text() == text
        return result.cached

    assert [copy(), copy(), copy(name="other")] == [False, True, True]
    assert [copy("b"), copy("b", version="2"), copy("b", "cat in > out", "2")] == [False] * 3
    assert heard.reasons == ["", "in changed", "sh (1 to 2) changed", "its options changed"]
    assert copy()


def test_equal_steps_in_flight_run_once(calls):
    plans = [api.run(step(f"echo x >> {calls}")) for _ in range(4)]
    assert len(drive(api.together(*plans), jobs=4)) == 4
    assert lines_of(calls) == ["x"]


def test_independent_steps_run_at_once(tmp_path):
    def meet(me, other):
        return api.run(
            step(f"cd {tmp_path}; touch {me}; until [ -e {other} ]; do sleep 0.05; done")
        )

    results = drive(api.together(meet("a", "b"), meet("b", "a")), jobs=2, timeout_s=60)
    assert [result.exit_code for result in results] == [0, 0]


@pytest.mark.parametrize(
    "limit", [{"jobs": 1}, {"jobs": 4, "tools": {"sh": api.ToolSettings(seats=1)}}]
)
def test_jobs_and_seats_limit_what_runs_at_once(calls, limit):
    script = f"echo start >> {calls}; sleep 0.1; echo end >> {calls}"
    drive(api.together(*(api.run(step(f"{script} #{n}")) for n in range(3))), **limit)
    assert lines_of(calls) == ["start", "end"] * 3


def test_seats_are_shared_between_engines(calls):
    script = f"echo start >> {calls}; sleep 0.3; echo end >> {calls}"
    limit = {"tools": {"sh": api.ToolSettings(seats=1)}}
    threads = [
        threading.Thread(target=drive, args=[api.run(step(f"{script} #{n}"))], kwargs=limit)
        for n in range(2)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert lines_of(calls) == ["start", "end"] * 2


def test_a_designs_failure_is_cached_and_a_tools_is_not(calls):
    def blame_the_design(result):
        raise api.DesignFailure("compile-error", "bad")

    for _ in range(2):
        with pytest.raises(api.DesignFailure):
            perform(f"echo design >> {calls}; exit 1", diagnose=blame_the_design)
        with pytest.raises(api.ToolFailure, match="exit code 7"):
            perform(f"echo tool >> {calls}; exit 7")
    assert lines_of(calls) == ["design", "tool", "tool"]


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("kill -KILL $$", "out-of-memory"),
        ("kill -SEGV $$", "tool-crashed"),
        ("echo x > /dev/full; /bin/echo x > /dev/full", "disk-full"),
    ],
)
def test_the_machines_faults_never_reach_a_steps_diagnosis(script, status):
    with pytest.raises(api.ToolFailure) as failure:
        perform(script, diagnose=lambda _: pytest.fail("blamed the design"), env={"LC_ALL": "C"})
    assert failure.value.status == status


def test_a_plan_can_go_on_after_a_failure():
    plans = [api.attempt(api.run(step(script))) for script in ("exit 1", "echo fine")]
    failed, passed = drive(api.together(*plans))
    assert (failed.status, passed.log.text()) == ("tool-crashed", "fine\n")


def test_the_cpu_limit_cuts_a_busy_step_but_not_a_waiting_one():
    assert drive(api.run(step("sleep 1.5")), Trace("t", cpu_limit_s=0.5)).exit_code == 0
    trace = Trace("t", cpu_limit_s=0.5)
    with pytest.raises(api.ToolFailure, match="CPU time"):
        drive(api.run(step("while :; do :; done")), trace)
    assert next(iter(trace.evidence.values())).cpu_s >= 0.5


@pytest.mark.slow
def test_a_gigabyte_of_output_keeps_its_two_ends():
    log = perform("echo first; head -c 1100000000 /dev/zero; echo last").log.read()
    assert log.startswith(b"first\n") and log.endswith(b"last\n")
    assert b"bytes of output left out" in log and len(log) < MAX_LOG_BYTES + 100


def test_standard_output_can_be_kept_apart():
    result = perform("echo out; echo err >&2", stdout="out.txt")
    assert (result.output("out.txt").text(), result.log.text()) == ("out\n", "err\n")


def test_a_built_program_runs():
    program = {"hello": api.Blob.of("#!/bin/sh\necho hello $1")}
    result = perform("", tool=api.built_program("hello"), args=("you",), inputs=program)
    assert result.log.text() == "hello you\n"


@pytest.mark.parametrize("damaged", ["steps/*.json", "blobs/*/*"])
def test_a_damaged_cache_entry_is_made_again(cache, damaged):
    perform("echo right > out", outputs=("out",))
    for path in cache.folder.glob(damaged):
        path.write_text("wrong")
    result = perform("echo right > out", outputs=("out",))
    assert (result.cached, result.output("out").text()) == (False, "right\n")


def test_a_tool_is_warmed_up_once_and_again_when_its_cache_is_cut_short(tmp_path, calls):
    compiled = tmp_path / "warm" / "compiled"
    script = f"echo warm >> {calls}; sleep 0.3; echo machine code > {compiled}"
    warm_up = api.WarmUp(folder=compiled.parent, witness="*", args=("-c", script), message="slow")
    heard = Recorder()

    def use(number):
        plan = api.run(step(f"grep code {compiled} #{number}", tool=shell(warm_up=warm_up)))
        drive(plan, listener=heard)

    threads = [threading.Thread(target=use, args=[number]) for number in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (lines_of(calls), heard.messages.count("slow")) == (["warm"], 1)
    compiled.write_text("mach")
    use(3)
    assert lines_of(calls) == ["warm", "warm"]


def test_a_later_step_does_not_take_the_slot_of_one_that_warms_its_tool_up(tmp_path, calls):
    warm_up = api.WarmUp(folder=tmp_path, witness="none", args=("-c", "sleep 0.1"), message="")
    cold = shell(warm_up=warm_up).model_copy(update={"name": "cold"})

    def both():
        for tool in (cold, shell()):
            yield from api.installed(tool)
        steps = step(f"echo first >> {calls}", tool=cold), step(f"echo later >> {calls}")
        yield from api.together(*map(api.run, steps))

    drive(both(), jobs=1)
    assert lines_of(calls) == ["first", "later"]


def test_a_version_is_read_from_the_tool_each_time_a_script_could_hide_a_change(tmp_path):
    (tmp_path / "version").write_text("1.2")
    program = tmp_path / "wrapper"
    program.write_text(f"#!/bin/sh\necho Tool $(cat {tmp_path}/version)")
    program.chmod(0o755)
    tool = api.Tool(name="t", find=lambda s: api.find_program(s, "t"), hint="Get it.")
    tools = {"t": api.ToolSettings(path=str(program))}
    assert drive(api.installed(tool), tools=tools).version == "1.2"
    (tmp_path / "version").write_text("1.3")
    assert drive(api.installed(tool), tools=tools).version == "1.3"
    with pytest.raises(api.ToolFailure, match=r"t was not found\. Get it\."):
        drive(api.installed(tool))


def test_a_prefix_wraps_the_command_and_keeps_its_words_whole(tmp_path):
    folder = tmp_path / "a b"
    assert wrap(["box", "-v", "{folder}:/w"], ["t", "x y"], folder) == [
        *("box", "-v", f"{folder}:/w", "t", "x y")
    ]
    prefix = api.ToolSettings(prefix=["sh", "-c", "cd {folder} && WHO=me {command}"])
    plan = api.run(step("echo $WHO '{folder} $HOME;'"))
    assert drive(plan, tools={"sh": prefix}).log.text() == "me {folder} $HOME;\n"


def test_cancelling_one_asker_leaves_a_shared_step_to_the_other(cache):
    async def main():
        async with Engine(cache) as engine:
            first, second = (
                asyncio.create_task(engine.drive(api.run(step("sleep 0.5; echo ok")), Trace("t")))
                for _ in range(2)
            )
            await asyncio.sleep(0.2)
            first.cancel()
            return await second

    assert asyncio.run(main()).log.text() == "ok\n"


def test_trimming_drops_the_least_recently_used_and_nothing_foreign(cache):
    def big(letter):
        return perform(f"yes {letter} | head -c 10000 > out", outputs=("out",)).cached

    assert [big("a"), big("b"), big("a")] == [False, False, True]
    foreign = cache.folder / "steps" / "notes.json"
    foreign.write_text("mine")
    assert trim(cache, max_age_s=1e6, max_bytes=0, dry_run=True).removed_steps == 2
    assert trim(cache, max_age_s=1e6, max_bytes=15000).removed_steps == 1
    assert [big("a"), big("b"), foreign.exists()] == [True, False, True]
