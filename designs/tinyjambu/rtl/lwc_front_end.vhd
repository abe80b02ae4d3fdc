-- The LWC Hardware API on 32-bit buses, for a cipher that XORs its text with a keystream
-- and has no hash.
--
-- This entity owns the protocol: instructions, headers, the key register, that XOR, the tag
-- check and the status word. The core behind it absorbs words and shows its keystream.
--
-- Once `clear` falls, the core is handed the words of the nonce, the associated data and the
-- text. The last two each end with their first word that is not full: a length that is a
-- multiple of four gets one more word, which is empty. The core then offers its tag.
--
-- A string may come in several segments; all but the last must hold whole words.
-- Plaintext leaves before the tag is checked, as the API allows: discard it on a failure.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity lwc_front_end is
    generic (TAG_BYTES : positive := 16);
    port (
        clk       : in  std_logic;
        rst       : in  std_logic;

        pdi_data  : in  std_logic_vector(31 downto 0);
        pdi_valid : in  std_logic;
        pdi_ready : out std_logic;
        sdi_data  : in  std_logic_vector(31 downto 0);
        sdi_valid : in  std_logic;
        sdi_ready : out std_logic;
        do_data   : out std_logic_vector(31 downto 0);
        do_valid  : out std_logic;
        do_last   : out std_logic;
        do_ready  : in  std_logic;

        clear     : out std_logic;                       -- the core's reset, between messages
        key       : out std_logic_vector(127 downto 0);  -- first byte on top, as in every word
        in_data   : out std_logic_vector(31 downto 0);   -- bytes past the string's end are zero
        in_keep   : out std_logic_vector(3 downto 0);    -- a bit for each byte in use
        in_cipher : out std_logic;                       -- in_data is ciphertext
        in_valid  : out std_logic;
        in_ready  : in  std_logic;
        out_data  : in  std_logic_vector(31 downto 0);   -- keystream, or the tag while out_valid
        out_valid : in  std_logic;
        out_ready : out std_logic
    );
end entity;

architecture rtl of lwc_front_end is
    subtype word_t   is std_logic_vector(31 downto 0);
    subtype nibble_t is std_logic_vector(3 downto 0);

    constant OP_ENCRYPT      : nibble_t := x"2";
    constant OP_DECRYPT      : nibble_t := x"3";
    constant OP_ACTIVATE_KEY : nibble_t := x"7";
    constant STATUS_SUCCESS  : nibble_t := x"E";
    constant STATUS_FAILURE  : nibble_t := x"F";
    constant TYPE_AD         : nibble_t := x"1";
    constant TYPE_PLAINTEXT  : nibble_t := x"4";
    constant TYPE_CIPHERTEXT : nibble_t := x"5";
    constant TYPE_TAG        : nibble_t := x"8";
    constant TYPE_NONCE      : nibble_t := x"D";

    function to_logic(condition : boolean) return std_logic is
    begin
        if condition then
            return '1';
        end if;
        return '0';
    end function;

    function make_header(kind : nibble_t; ends_type, last : std_logic; size : unsigned(15 downto 0))
        return word_t is
    begin
        return kind & "00" & ends_type & last & x"00" & std_logic_vector(size);
    end function;

    type state_t is (
        INSTRUCTION, KEY_INSTRUCTION, KEY_HEADER, KEY_WORDS, HEADER,
        WORDS,  -- a segment's full words
        TAIL,   -- a string's last 0 to 3 bytes
        TAG_HEADER_OUT, TAG_OUT, TAG_HEADER_IN, TAG_CHECK, STATUS
    );

    signal state      : state_t;
    signal key_held   : std_logic_vector(127 downto 0);
    signal words_left : unsigned(13 downto 0);
    signal keep       : nibble_t;
    signal tail_keep  : nibble_t;
    signal do_full    : std_logic;
    signal decrypt    : boolean;
    signal forged     : boolean;
    signal has_tail   : boolean;  -- this segment ends a string of variable length
    signal is_ad      : boolean;
    signal is_text    : boolean;

    -- The fields of an instruction or a header.
    signal code        : nibble_t;
    signal end_of_type : std_logic;
    signal length      : unsigned(15 downto 0);
    signal odd_bytes   : nibble_t;

    signal mask                             : word_t;
    signal starts_text, starts_tail         : boolean;
    signal do_free, last_word               : boolean;
    signal needs_pdi, empty_tail            : boolean;
    signal offers_word, wants_tag, in_taken : boolean;
begin
    code        <= pdi_data(31 downto 28);
    end_of_type <= pdi_data(25);
    length      <= unsigned(pdi_data(15 downto 0));
    odd_bytes   <= (length(1) or length(0)) & length(1) & (length(1) and length(0)) & '0';
    starts_text <= code = TYPE_PLAINTEXT or code = TYPE_CIPHERTEXT;
    starts_tail <= end_of_type = '1' and code /= TYPE_NONCE;

    do_free     <= do_full = '0' or do_ready = '1';
    last_word   <= words_left = 1;
    needs_pdi   <= state = WORDS or (state = TAIL and keep(3) = '1');
    empty_tail  <= state = TAIL and keep(3) = '0';
    offers_word <= do_free and ((needs_pdi and pdi_valid = '1') or empty_tail);
    wants_tag   <= (state = TAG_OUT and do_free) or (state = TAG_CHECK and pdi_valid = '1');
    in_taken    <= offers_word and in_ready = '1';

    bytes : for i in keep'range generate
        mask(8 * i + 7 downto 8 * i) <= (others => keep(i));
    end generate;

    sdi_ready <= to_logic(state = KEY_INSTRUCTION or state = KEY_HEADER or state = KEY_WORDS);
    pdi_ready <= to_logic(state = INSTRUCTION or state = TAG_HEADER_IN
                          or (state = HEADER and do_free)
                          or (needs_pdi and in_ready = '1' and do_free)
                          or (state = TAG_CHECK and out_valid = '1'));
    do_valid  <= do_full;
    key       <= key_held;
    in_data   <= pdi_data and mask;
    in_keep   <= keep;
    in_valid  <= to_logic(offers_word);
    out_ready <= to_logic(wants_tag);

    control : process (clk)
    begin
        if rising_edge(clk) then
            case state is
                when INSTRUCTION =>
                    decrypt <= code = OP_DECRYPT;
                    forged  <= false;
                    if pdi_valid = '1' and (code = OP_ENCRYPT or code = OP_DECRYPT) then
                        clear <= '0';
                        state <= HEADER;
                    elsif pdi_valid = '1' and code = OP_ACTIVATE_KEY then
                        state <= KEY_INSTRUCTION;
                    end if;

                when KEY_INSTRUCTION =>
                    if sdi_valid = '1' then
                        state <= KEY_HEADER;
                    end if;

                when KEY_HEADER =>
                    words_left <= to_unsigned(key_held'length / 32, words_left'length);
                    if sdi_valid = '1' then
                        state <= KEY_WORDS;
                    end if;

                when KEY_WORDS =>
                    if sdi_valid = '1' then
                        key_held   <= key_held(95 downto 0) & sdi_data;
                        words_left <= words_left - 1;
                        if last_word then
                            state <= INSTRUCTION;
                        end if;
                    end if;

                when HEADER =>
                    if pdi_valid = '1' and do_free then
                        words_left <= length(15 downto 2);
                        keep       <= odd_bytes;
                        tail_keep  <= odd_bytes;
                        has_tail   <= starts_tail;
                        is_ad      <= code = TYPE_AD;
                        is_text    <= starts_text;
                        in_cipher  <= to_logic(code = TYPE_CIPHERTEXT);
                        if length(15 downto 2) /= 0 then
                            keep  <= "1111";
                            state <= WORDS;
                        elsif starts_tail then
                            state <= TAIL;
                        end if;
                    end if;

                when WORDS =>
                    if in_taken then
                        words_left <= words_left - 1;
                        if last_word and has_tail then
                            keep  <= tail_keep;
                            state <= TAIL;
                        elsif last_word then
                            state <= HEADER;
                        end if;
                    end if;

                when TAIL =>
                    if in_taken and is_ad then
                        state <= HEADER;
                    elsif in_taken and decrypt then
                        state <= TAG_HEADER_IN;
                    elsif in_taken then
                        state <= TAG_HEADER_OUT;
                    end if;

                when TAG_HEADER_OUT | TAG_HEADER_IN =>
                    -- Not the length in a header: a short tag must not pass.
                    words_left <= to_unsigned(TAG_BYTES / 4, words_left'length);
                    if state = TAG_HEADER_OUT and do_free then
                        state <= TAG_OUT;
                    elsif state = TAG_HEADER_IN and pdi_valid = '1' then
                        state <= TAG_CHECK;
                    end if;

                when TAG_OUT | TAG_CHECK =>
                    if wants_tag and out_valid = '1' then
                        forged     <= forged or (state = TAG_CHECK and pdi_data /= out_data);
                        words_left <= words_left - 1;
                        if last_word then
                            state <= STATUS;
                        end if;
                    end if;

                when STATUS =>
                    clear <= '1';
                    if do_free then
                        state <= INSTRUCTION;
                    end if;
            end case;

            if rst = '1' then
                state      <= INSTRUCTION;
                clear      <= '1';
                key_held   <= (others => '0');
                words_left <= (others => '0');
                keep       <= (others => '0');
                tail_keep  <= (others => '0');
                in_cipher  <= '0';
                decrypt    <= false;
                forged     <= false;
                has_tail   <= false;
                is_ad      <= false;
                is_text    <= false;
            end if;
        end if;
    end process;

    -- The output register takes only words that are meant to leave, so it never shows a secret.
    results : process (clk)
        variable send : boolean;
        variable word : word_t;
    begin
        if rising_edge(clk) then
            case state is
                when HEADER =>
                    send := pdi_valid = '1' and starts_text;
                    if decrypt then
                        word := make_header(TYPE_PLAINTEXT, end_of_type, end_of_type, length);
                    else
                        word := make_header(TYPE_CIPHERTEXT, end_of_type, '0', length);
                    end if;
                when TAG_HEADER_OUT =>
                    send := true;
                    word := make_header(TYPE_TAG, '1', '1', to_unsigned(TAG_BYTES, 16));
                when TAG_OUT =>
                    send := out_valid = '1';
                    word := out_data;
                when STATUS =>
                    send := true;
                    if forged then
                        word := STATUS_FAILURE & x"0000000";
                    else
                        word := STATUS_SUCCESS & x"0000000";
                    end if;
                when others =>
                    send := is_text and needs_pdi and in_taken;
                    word := (pdi_data xor out_data) and mask;
            end case;

            if rst = '1' then
                do_data <= (others => '0');
                do_full <= '0';
                do_last <= '0';
            elsif do_free then
                if send then
                    do_data <= word;
                end if;
                do_full <= to_logic(send);
                do_last <= to_logic(state = STATUS);
            end if;
        end if;
    end process;
end architecture;
