    /* The program before may have left the MPU on, with regions of its own. */
    /* MPU_TYPE, CTRL, RNR, RBAR and RASR. */
    ldr r3, =0xE000ED90
    movs r1, #0
    dmb sy
    str r1, [r3, #4]
    dsb sy
    isb sy
    ldr r2, [r3]
    lsrs r2, r2, #8
    uxtb r2, r2
    b 3f
2:  str r2, [r3, #8]
    str r1, [r3, #16]
3:  subs r2, #1
    bpl 2b
