/* Disables the watchdog at reset, and leaves it reconfigurable. It uses no RAM. This is a
 * `global_asm!` template, in Armv6-M code.
 */

    .syntax unified
    .pushsection .text.__disable_watchdog, "ax", %progbits
    .balign 4
    .global __disable_watchdog
    .type __disable_watchdog, %function
    .thumb_func
__disable_watchdog:
    /* A bootloader may have locked the watchdog, or have chosen 16-bit keys. The first image has
     * none before it, and its symbol of 1 makes the comparison fail. */
    ldr r0, ={base}
    ldr r1, [r0, #{cs}]
    ldr r2, ={rcs} | {update}
    ands r2, r1
    ldr r3, =__is_first_image + {rcs}
    cmp r2, r3
    beq 3f
    ldr r2, ={unlock}
    ldr r3, ={cmd32en} | {update}
    ands r1, r3
    ldr r3, ={disabled}
    cmp r1, #{update}
    bne 1f
    strh r2, [r0, #{cnt}]
    ldr r1, [r0, #{cnt}]
    lsrs r2, r2, #16
    strh r2, [r0, #{cnt}]
    b 2f
1:
    str r2, [r0, #{cnt}]
2:
    /* The read waits for the unlock to arrive. */
    ldr r1, [r0, #{cnt}]
    str r3, [r0, #{cs}]
    ldr r1, ={longest}
    str r1, [r0, #{toval}]
3:
    bx lr
    .ltorg
    .size __disable_watchdog, . - __disable_watchdog
    .popsection
