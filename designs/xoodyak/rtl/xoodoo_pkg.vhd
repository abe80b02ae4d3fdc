-- The Xoodoo permutation: three planes of four 32-bit lanes, twelve rounds.
library ieee;
use ieee.std_logic_1164.all;

package xoodoo_pkg is
    constant ROUNDS : positive := 12;

    subtype word_t is std_logic_vector(31 downto 0);
    type lanes_t is array (natural range <>) of word_t;
    subtype state_t is lanes_t(0 to 11);  -- lane x of plane y is at 4 * y + x

    constant ROUND_CONSTANTS : lanes_t(0 to ROUNDS - 1) := (
        x"00000058", x"00000038", x"000003C0", x"000000D0", x"00000120", x"00000014",
        x"00000060", x"0000002C", x"00000380", x"000000F0", x"000001A0", x"00000012"
    );

    function xoodoo_round(state : state_t; round_constant : word_t) return state_t;

    -- A bus carries its first byte on top, a lane at the bottom.
    function swap_bytes(word : word_t) return word_t;
end package;

package body xoodoo_pkg is
    function rotate(lane : word_t; count : positive) return word_t is
    begin
        return lane(31 - count downto 0) & lane(31 downto 32 - count);
    end function;

    function xoodoo_round(state : state_t; round_constant : word_t) return state_t is
        variable west             : natural range 0 to 3;
        variable parity           : word_t;
        variable mixed, a, result : state_t;
    begin
        -- theta
        for x in 0 to 3 loop
            west   := (x + 3) mod 4;
            parity := state(west) xor state(4 + west) xor state(8 + west);
            for y in 0 to 2 loop
                mixed(4 * y + x) := state(4 * y + x) xor (rotate(parity, 5) xor rotate(parity, 14));
            end loop;
        end loop;

        -- rho west, then iota
        for x in 0 to 3 loop
            a(x)     := mixed(x);
            a(4 + x) := mixed(4 + (x + 3) mod 4);
            a(8 + x) := rotate(mixed(8 + x), 11);
        end loop;
        a(0) := a(0) xor round_constant;

        -- chi, then rho east
        for x in 0 to 3 loop
            result(x)                 := a(x) xor (not a(4 + x) and a(8 + x));
            result(4 + x)             := rotate(a(4 + x) xor (not a(8 + x) and a(x)), 1);
            result(8 + (x + 2) mod 4) := rotate(a(8 + x) xor (not a(x) and a(4 + x)), 8);
        end loop;
        return result;
    end function;

    function swap_bytes(word : word_t) return word_t is
    begin
        return word(7 downto 0) & word(15 downto 8) & word(23 downto 16) & word(31 downto 24);
    end function;
end package body;
