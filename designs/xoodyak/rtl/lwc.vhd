-- Xoodyak on the LWC Hardware API: 32-bit buses, synchronous reset, active high.
library ieee;
use ieee.std_logic_1164.all;
use work.xoodoo_pkg.all;

entity LWC is
    generic (ROUNDS_PER_CYCLE : positive := 1);  -- a divisor of 12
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
        do_ready  : in  std_logic
    );
end entity;

architecture rtl of LWC is
    -- The Verilog module in lwc_front_end.v. Its default sizes of tag and digest are Xoodyak's.
    component lwc_front_end is
        port (
            clk       : in  std_logic;
            rst       : in  std_logic;
            pdi_data  : in  word_t;
            pdi_valid : in  std_logic;
            pdi_ready : out std_logic;
            sdi_data  : in  word_t;
            sdi_valid : in  std_logic;
            sdi_ready : out std_logic;
            do_data   : out word_t;
            do_valid  : out std_logic;
            do_last   : out std_logic;
            do_ready  : in  std_logic;
            clear     : out std_logic;
            hash      : out std_logic;
            key       : out std_logic_vector(127 downto 0);
            in_data   : out word_t;
            in_keep   : out std_logic_vector(3 downto 0);
            in_cipher : out std_logic;
            in_valid  : out std_logic;
            in_ready  : in  std_logic;
            out_data  : in  word_t;
            out_valid : in  std_logic;
            out_ready : out std_logic
        );
    end component;

    signal clear, hash          : std_logic;
    signal key                  : std_logic_vector(127 downto 0);
    signal in_data, out_data    : word_t;
    signal in_keep              : std_logic_vector(3 downto 0);
    signal in_cipher            : std_logic;
    signal in_valid, in_ready   : std_logic;
    signal out_valid, out_ready : std_logic;
begin
    front_end : lwc_front_end
        port map (
            clk => clk, rst => rst,
            pdi_data => pdi_data, pdi_valid => pdi_valid, pdi_ready => pdi_ready,
            sdi_data => sdi_data, sdi_valid => sdi_valid, sdi_ready => sdi_ready,
            do_data => do_data, do_valid => do_valid, do_last => do_last, do_ready => do_ready,
            clear => clear, hash => hash, key => key,
            in_data => in_data, in_keep => in_keep, in_cipher => in_cipher,
            in_valid => in_valid, in_ready => in_ready,
            out_data => out_data, out_valid => out_valid, out_ready => out_ready
        );

    core : entity work.xoodyak_core
        generic map (ROUNDS_PER_CYCLE => ROUNDS_PER_CYCLE)
        port map (
            clk => clk, clear => clear, hash => hash, key => key,
            in_data => in_data, in_keep => in_keep, in_cipher => in_cipher,
            in_valid => in_valid, in_ready => in_ready,
            out_data => out_data, out_valid => out_valid, out_ready => out_ready
        );
end architecture;
