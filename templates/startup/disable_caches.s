    /* The program before may have left the caches on, with data that is in no memory yet. */
    /* IC and DC in CCR. */
    ldr r1, =0xE000ED14
    ldr r2, [r1]
    ldr r3, =0x30000
    ands r3, r2
    beq 4f
    eors r2, r3
    dsb sy
    str r2, [r1]
    dsb sy
    isb sy
    /* A data cache that was off holds nothing that may be written out. */
    lsls r3, r3, #15
    bpl 3f
    __CLEAN__
    /* ICIALLU. */
3:  ldr r1, =0xE000EF50
    movs r2, #0
    dsb sy
    str r2, [r1]
    dsb sy
    isb sy
4:
