/* void init_data_bss(void): copies the ranges of __INIT_TABLE, then zeroes those of __ZERO_TABLE.
 *
 * Each table is a 32-bit count and then its entries: ram_start, rom_start, rom_end for a copy,
 * and ram_start, ram_end for zeroing. Ends are exclusive.
 *
 * This is Armv6-M code, so every Cortex-M runs it, and it makes no unaligned access. A C project
 * can assemble the file as it is.
 */

/* The guard and the COMDAT group let two generated crates share one program. */
.ifndef init_data_bss
    .syntax unified
    .pushsection .text.init_data_bss, "axG", %progbits, init_data_bss, comdat
    .balign 4
    .global init_data_bss
    .type init_data_bss, %function
    .thumb_func
init_data_bss:
    .cfi_sections .debug_frame
    .cfi_startproc
    push {r3-r7, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset lr, -4
    .cfi_offset r7, -8
    .cfi_offset r6, -12
    .cfi_offset r5, -16
    .cfi_offset r4, -20

    /* r0: destination. r1: source. r2: bytes left. r3: next entry. r12: end of the table. */
    ldr r3, =__INIT_TABLE
    ldm r3!, {r0}
    movs r1, #12
    muls r0, r1, r0
    adds r0, r3
    mov r12, r0
.Lcopy_next:
    cmp r3, r12
    beq .Lzero_table
    ldm r3!, {r0-r2}
    subs r2, r2, r1
    bls .Lcopy_next
    /* Words need both sides equally aligned. A destination just above its source needs bytes too,
     * because a block would be read before the stores that change it. */
    subs r4, r0, r1
    cmp r4, #16
    blo .Lcopy_bytes
    lsls r4, r4, #30
    bne .Lcopy_bytes
.Lcopy_head:
    lsls r4, r0, #30
    beq .Lcopy_aligned
    ldrb r4, [r1]
    strb r4, [r0]
    adds r0, #1
    adds r1, #1
    subs r2, #1
    bne .Lcopy_head
    b .Lcopy_next
.Lcopy_64:
    .rept 4
    ldm r1!, {r4-r7}
    stm r0!, {r4-r7}
    .endr
.Lcopy_aligned:
    subs r2, #64
    bhs .Lcopy_64
    adds r2, #48
    bmi .Lcopy_words
.Lcopy_16:
    ldm r1!, {r4-r7}
    stm r0!, {r4-r7}
    subs r2, #16
    bpl .Lcopy_16
.Lcopy_words:
    adds r2, #12
    bmi .Lcopy_tail
.Lcopy_4:
    ldm r1!, {r4}
    stm r0!, {r4}
    subs r2, #4
    bpl .Lcopy_4
.Lcopy_tail:
    adds r2, #4
    beq .Lcopy_next
.Lcopy_bytes:
    /* Forwards, by an index that rises to 0. */
    adds r0, r2
    adds r1, r2
    negs r2, r2
.Lcopy_1:
    ldrb r4, [r1, r2]
    strb r4, [r0, r2]
    adds r2, #1
    bne .Lcopy_1
    b .Lcopy_next

    /* r0: destination. r1: entries left. r2: bytes left. r3: next entry. r4-r7: 0. */
.Lzero_table:
    ldr r3, =__ZERO_TABLE
    ldm r3!, {r1}
    movs r4, #0
    movs r5, #0
    movs r6, #0
    movs r7, #0
.Lzero_next:
    subs r1, #1
    blo .Ldone
    ldm r3!, {r0, r2}
    subs r2, r2, r0
    bls .Lzero_next
.Lzero_head:
    lsls r4, r0, #30
    beq .Lzero_aligned
    strb r5, [r0]
    adds r0, #1
    subs r2, #1
    bne .Lzero_head
    b .Lzero_next
.Lzero_64:
    .rept 4
    stm r0!, {r4-r7}
    .endr
    /* The alignment test has left 0 in r4. */
.Lzero_aligned:
    subs r2, #64
    bhs .Lzero_64
    adds r2, #48
    bmi .Lzero_words
.Lzero_16:
    stm r0!, {r4-r7}
    subs r2, #16
    bpl .Lzero_16
.Lzero_words:
    adds r2, #12
    bmi .Lzero_tail
.Lzero_4:
    stm r0!, {r4}
    subs r2, #4
    bpl .Lzero_4
.Lzero_tail:
    adds r2, #4
    beq .Lzero_next
.Lzero_1:
    subs r2, #1
    strb r4, [r0, r2]
    bne .Lzero_1
    b .Lzero_next

.Ldone:
    /* What was copied may be code. */
    dsb sy
    isb sy
    pop {r3-r7, pc}
    .cfi_endproc
    .ltorg
    .size init_data_bss, . - init_data_bss
    .popsection
.endif
