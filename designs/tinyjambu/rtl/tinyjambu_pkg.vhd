-- The sizes, types and step function of TinyJAMBU-128, final round (v2).
library ieee;
use ieee.std_logic_1164.all;

package tinyjambu_pkg is
    constant TAG_BYTES   : positive := 8;
    constant NONCE_WORDS : positive := 3;
    constant SHORT_STEPS : positive := 640;
    constant LONG_STEPS  : positive := 1024;

    subtype word_t  is std_logic_vector(31 downto 0);
    subtype state_t is std_logic_vector(127 downto 0);

    -- A bus carries its first byte on top; the cipher numbers its bits from the first byte up.
    function swap_bytes(bits : std_logic_vector) return std_logic_vector;

    -- Four bits to four bytes.
    function byte_mask(keep : std_logic_vector(3 downto 0)) return word_t;

    -- One step of the shift register for each key bit, lowest first. The highest tap is bit 91,
    -- so up to 32 steps never read each other's feedback.
    function advance(state : state_t; key_bits : std_logic_vector) return state_t;
end package;

package body tinyjambu_pkg is
    function swap_bytes(bits : std_logic_vector) return std_logic_vector is
        constant TOP     : natural := bits'length - 1;
        variable given   : std_logic_vector(TOP downto 0);
        variable swapped : std_logic_vector(TOP downto 0);
    begin
        given := bits;
        for i in 0 to TOP / 8 loop
            swapped(8 * i + 7 downto 8 * i) := given(TOP - 8 * i downto TOP - 8 * i - 7);
        end loop;
        return swapped;
    end function;

    function byte_mask(keep : std_logic_vector(3 downto 0)) return word_t is
        variable mask : word_t;
    begin
        for i in keep'range loop
            mask(8 * i + 7 downto 8 * i) := (others => keep(i));
        end loop;
        return mask;
    end function;

    function advance(state : state_t; key_bits : std_logic_vector) return state_t is
        constant TOP      : natural := key_bits'length - 1;
        variable feedback : std_logic_vector(TOP downto 0);
    begin
        feedback := state(TOP downto 0) xor state(TOP + 47 downto 47)
                    xor (state(TOP + 70 downto 70) nand state(TOP + 85 downto 85))
                    xor state(TOP + 91 downto 91) xor key_bits;
        return feedback & state(127 downto TOP + 1);
    end function;
end package body;
