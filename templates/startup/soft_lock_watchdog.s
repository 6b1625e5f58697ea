/* Stops a watchdog that the boot firmware or a bootloader has started. It uses no RAM. This is a
 * `global_asm!` template, in Armv6-M code.
 */

    .syntax unified
    .pushsection .text.__disable_watchdog, "ax", %progbits
    .balign 4
    .global __disable_watchdog
    .type __disable_watchdog, %function
    .thumb_func
__disable_watchdog:
    /* Only a reset lifts the hard lock, and a write to a locked register is a bus error. */
    ldr r0, ={base}
    ldr r1, [r0, #{cr}]
    movs r2, #{wen} | {hlk}
    ands r1, r2
    cmp r1, #{wen}
    bne 1f
    ldr r1, ={first_key}
    str r1, [r0, #{sr}]
    ldr r1, ={second_key}
    str r1, [r0, #{sr}]
    dsb sy
    ldr r1, [r0, #{cr}]
    movs r2, #{wen} | {slk}
    bics r1, r2
    str r1, [r0, #{cr}]
1:
    bx lr
    .ltorg
    .size __disable_watchdog, . - __disable_watchdog
    .popsection
