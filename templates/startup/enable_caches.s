    /* A cache is invalidated before it is enabled. One that the early hook has turned on may hold
     * data that is in no memory yet, and stays as it is. */
    ldr r0, =0xE000ED14 /* CCR */
    ldr r0, [r0]
    lsls r0, r0, #15
    bmi 3f
    __INVALIDATE__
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
