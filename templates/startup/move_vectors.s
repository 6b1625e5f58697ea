.if {vectors_in_ram}
    ldr r0, =0xE000ED08 /* VTOR */
    ldr r1, =__ram_vector_table
    str r1, [r0]
    dsb sy
    isb sy
    /* A core without VTOR would go on using the table in flash. */
    ldr r0, [r0]
    cmp r0, r1
    beq 1f
    udf #0
1:
.endif
