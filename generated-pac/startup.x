/* The start-up tables and the sections that they cover. memory.x includes this file. */

__your_memory_x_must_INCLUDE_startup_x = 0;
EXTERN(__startup);
__is_first_image = ORIGIN(FLASH) == 0;
PROVIDE(__early_init = __default_early_init);

/* An exception goes to its handler in C, if it has one. */
EXTERN(NMI_Handler); PROVIDE(NonMaskableInt = DEFINED(NMI_Handler) ? NMI_Handler : DefaultHandler);
EXTERN(HardFault_Handler); PROVIDE(HardFault = DEFINED(HardFault_Handler) ? HardFault_Handler : HardFault_);
EXTERN(MemManage_Handler); PROVIDE(MemoryManagement = DEFINED(MemManage_Handler) ? MemManage_Handler : DefaultHandler);
EXTERN(BusFault_Handler); PROVIDE(BusFault = DEFINED(BusFault_Handler) ? BusFault_Handler : DefaultHandler);
EXTERN(UsageFault_Handler); PROVIDE(UsageFault = DEFINED(UsageFault_Handler) ? UsageFault_Handler : DefaultHandler);
EXTERN(SVC_Handler); PROVIDE(SVCall = DEFINED(SVC_Handler) ? SVC_Handler : DefaultHandler);
EXTERN(DebugMon_Handler); PROVIDE(DebugMonitor = DEFINED(DebugMon_Handler) ? DebugMon_Handler : DefaultHandler);
EXTERN(PendSV_Handler); PROVIDE(PendSV = DEFINED(PendSV_Handler) ? PendSV_Handler : DefaultHandler);
EXTERN(SysTick_Handler); PROVIDE(SysTick = DEFINED(SysTick_Handler) ? SysTick_Handler : DefaultHandler);

/* cortex-m-rt's `zero-init-ram` feature wipes RAM from here up, after .data has been copied. */
PROVIDE(_ram_start = __sbss);

/* The regions as they were linked, for `pacsmith inspect`. flip-link moves the start of RAM up to
 * put the stack below it. */
__region_start_FLASH = ABSOLUTE(ORIGIN(FLASH));
__region_end_FLASH = ORIGIN(FLASH) + LENGTH(FLASH);
__region_start_FLEXNVM = ABSOLUTE(ORIGIN(FLEXNVM));
__region_end_FLEXNVM = ORIGIN(FLEXNVM) + LENGTH(FLEXNVM);
__region_start_FLEXRAM = ABSOLUTE(ORIGIN(FLEXRAM));
__region_end_FLEXRAM = ORIGIN(FLEXRAM) + LENGTH(FLEXRAM);
__region_start_SRAM_L = ABSOLUTE(ORIGIN(SRAM_L));
__region_end_SRAM_L = ORIGIN(SRAM_L) + LENGTH(SRAM_L);
__region_start_SRAM_U = ABSOLUTE(_stack_start == ORIGIN(RAM) ? _stack_end : ORIGIN(RAM));
__region_end_SRAM_U = ORIGIN(RAM) + LENGTH(RAM);

/* Where the lowest section is not at the start of a 64K page, the linker loads the ELF headers into
 * the gap, and flashing the program would then erase a bootloader. An empty section leaves no gap. */
MEMORY
{
  __ADDRESS_0 : ORIGIN = 0, LENGTH = 0
}

/* After .data, .bss or .uninit these would drag cortex-m-rt's symbols for the ends of those
 * sections, for the heap and for the stack into another region. */
SECTIONS
{
  .no_elf_headers (NOLOAD) :
  {
    . = ALIGN(4);
  } > __ADDRESS_0 AT> __ADDRESS_0

  .ram_vector_table (NOLOAD) : ALIGN(4)
  {
    *(.ram_vector_table);
    . = ALIGN(4);
  } > RAM AT> RAM

  .ramfunc : ALIGN(4)
  {
    *(.ramfunc .ramfunc.* .code_ram .code_ram.*);
    . = ALIGN(4);
  } > RAM AT> FLASH

  .flexram.data : ALIGN(4)
  {
    *(.flexram.data .flexram.data.*);
    . = ALIGN(4);
  } > FLEXRAM AT> FLASH

  .flexram.bss (NOLOAD) : ALIGN(4)
  {
    *(.flexram.bss .flexram.bss.*);
    . = ALIGN(4);
  } > FLEXRAM AT> FLEXRAM

  .flexram.uninit (NOLOAD) : ALIGN(4)
  {
    *(.flexram.uninit .flexram.uninit.*);
    . = ALIGN(4);
  } > FLEXRAM AT> FLEXRAM

  .sram_l.data : ALIGN(4)
  {
    *(.sram_l.data .sram_l.data.*);
    . = ALIGN(4);
  } > SRAM_L AT> FLASH

  .sram_l.bss (NOLOAD) : ALIGN(4)
  {
    *(.sram_l.bss .sram_l.bss.*);
    . = ALIGN(4);
  } > SRAM_L AT> SRAM_L

  .sram_l.uninit (NOLOAD) : ALIGN(4)
  {
    *(.sram_l.uninit .sram_l.uninit.*);
    . = ALIGN(4);
  } > SRAM_L AT> SRAM_L

  .sram_u.data : ALIGN(4)
  {
    *(.sram_u.data .sram_u.data.*);
    . = ALIGN(4);
  } > RAM AT> FLASH

  .sram_u.bss (NOLOAD) : ALIGN(4)
  {
    *(.sram_u.bss .sram_u.bss.*);
    . = ALIGN(4);
  } > RAM AT> RAM

  .sram_u.uninit (NOLOAD) : ALIGN(4)
  {
    *(.sram_u.uninit .sram_u.uninit.*);
    . = ALIGN(4);
  } > RAM AT> RAM

  .c_noinit (NOLOAD) : ALIGN(4)
  {
    *(.c_noinit .c_noinit.* .noinit .noinit.*);
    . = ALIGN(4);
  } > RAM AT> RAM

  .flexnvm.rodata : { *(.flexnvm.rodata .flexnvm.rodata.*); } > FLEXNVM AT> FLEXNVM

  .misnamed :
  {
    *(.flexnvm .flexnvm.*);
    *(.flexram .flexram.*);
    *(.sram_l .sram_l.*);
    *(.sram_u .sram_u.*);
  } > FLASH

  /* The linker puts a section that no script names after the last one like it. These two come last
   * so that such code and constants stay in FLASH. */
  .startup_code : { *(.startup_code); } > FLASH

  .constructors : ALIGN(4)
  {
    __constructors_start = .;
    KEEP(*(.preinit_array));
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)));
    KEEP(*(.init_array));
    __constructors_end = .;
  } > FLASH

  .startup_tables : ALIGN(4)
  {
    *(.startup_anchor);
    /* .bss is not listed, because cortex-m-rt always zeroes it. */
    __INIT_TABLE = .;
    LONG(6);
    LONG(__sdata); LONG(__sidata); LONG(__sidata + (ABSOLUTE(__edata) - ABSOLUTE(__sdata)));
    LONG(ADDR(.ram_vector_table)); LONG(LOADADDR(.vector_table)); LONG(LOADADDR(.vector_table) + SIZEOF(.ram_vector_table));
    LONG(ADDR(.ramfunc)); LONG(LOADADDR(.ramfunc)); LONG(LOADADDR(.ramfunc) + SIZEOF(.ramfunc));
    LONG(ADDR(.flexram.data)); LONG(LOADADDR(.flexram.data)); LONG(LOADADDR(.flexram.data) + SIZEOF(.flexram.data));
    LONG(ADDR(.sram_l.data)); LONG(LOADADDR(.sram_l.data)); LONG(LOADADDR(.sram_l.data) + SIZEOF(.sram_l.data));
    LONG(ADDR(.sram_u.data)); LONG(LOADADDR(.sram_u.data)); LONG(LOADADDR(.sram_u.data) + SIZEOF(.sram_u.data));
    __ZERO_TABLE = .;
    LONG(3);
    LONG(ADDR(.flexram.bss)); LONG(ADDR(.flexram.bss) + SIZEOF(.flexram.bss));
    LONG(ADDR(.sram_l.bss)); LONG(ADDR(.sram_l.bss) + SIZEOF(.sram_l.bss));
    LONG(ADDR(.sram_u.bss)); LONG(ADDR(.sram_u.bss) + SIZEOF(.sram_u.bss));
    __FILL_TABLE = .;
    LONG(2);
    LONG(__region_start_SRAM_L); LONG(__region_end_SRAM_L);
    LONG(__region_start_SRAM_U); LONG(__region_end_SRAM_U);
    __FILL_TABLE_END = .;
  } > FLASH
} INSERT BEFORE .data;

ASSERT(DEFINED(__startup), "
ERROR(startup): the program never names the generated crate, so rustc has not linked it.
Add `use NAME_OF_THE_CRATE as _;`.");

ASSERT(SIZEOF(.ram_vector_table) == 0 || SIZEOF(.ram_vector_table) == SIZEOF(.vector_table), "
ERROR(startup): the vector table is not this crate's, so its copy in RAM has the wrong size.");

ASSERT(SIZEOF(.constructors) == 0 || DEFINED(__c_constructors_are_run), "
ERROR(startup): the program has C or C++ constructors, and nothing would run them.
Start-up cannot, since .bss is zeroed after it. Begin `main` with the crate's `run_c_constructors!()`.");

ASSERT(SIZEOF(.misnamed) == 0, "
ERROR(startup): a `link_section` names a region, but not a section that start-up initialises.
RAM has .REGION.data, .REGION.bss and .REGION.uninit; flash has .REGION.rodata.");

ASSERT((__region_start_FLEXRAM | __region_end_FLEXRAM
  | __region_start_SRAM_L | __region_end_SRAM_L
  | __region_start_SRAM_U | __region_end_SRAM_U) % 4 == 0, "
ERROR(startup): every RAM region must start and end at a multiple of 4.");

ASSERT(ORIGIN(FLASH) % 1024 == 0, "
ERROR(startup): FLASH must start at a multiple of 1024, or VTOR cannot point at the vector table.");

/* GNU ld sees the symbol only from before the INSERT below. */
ASSERT(DEFINED(__flash_config)
  || ORIGIN(FLASH) >= 0x1000 || ORIGIN(FLASH) + LENGTH(FLASH) <= 0x0, "
ERROR(startup): the flash configuration field is missing.
Flashing this program erases the sector that holds 0x400. Start FLASH at 0x0 and include
flash_config.x before startup.x, or start it at 0x1000 or above, after a bootloader.");

/* What flash_config.x has not taken: above a bootloader, the field is the bootloader's. */
SECTIONS
{
  .stray_flash_config : { KEEP(*(.flash_config .FlashConfig)); } > FLASH
  /DISCARD/ : { *(.flash_config.default); }
} INSERT BEFORE .data;

ASSERT(SIZEOF(.stray_flash_config) == 0, "
ERROR(startup): the flash configuration field is misplaced.
This program does not hold 0x400, where the chip reads the field, so it must not define one.");
