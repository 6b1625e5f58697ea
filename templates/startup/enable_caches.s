    /* A cache is invalidated before it is enabled. One that a bootloader has left on may hold
     * data that is in no memory yet, and stays as it is. */
    ldr r0, =0xE000ED14 /* CCR */
    ldr r0, [r0]
    lsls r0, r0, #15
    bmi 3f
    ldr r0, =0xE000ED80 /* CCSIDR and CSSELR */
    movs r1, #0
    str r1, [r0, #4]
    dsb sy
    ldr r1, [r0]
    ldr r0, =0xE000EF60 /* DCISW: a Cortex-M7 has 4 ways, and lines of 32 bytes */
    lsls r1, r1, #4
    lsrs r1, r1, #17
    lsls r1, r1, #5
    movs r2, #1
    lsls r2, r2, #30
1:
    str r1, [r0]
    adds r1, r1, r2
    bcc 1b
    subs r1, #32
    bhs 1b
3:
    ldr r0, =0xE000EF50 /* ICIALLU */
    movs r1, #0
    dsb sy
    str r1, [r0]
    dsb sy
    ldr r0, =0xE000ED14
    ldr r1, [r0]
    ldr r2, =0x30000 /* IC and DC */
    orrs r1, r2
    str r1, [r0]
    dsb sy
    isb sy
