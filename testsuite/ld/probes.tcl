# For each machine, code that uses the symbol x through each of its relocation types. A probe is
# the body of a function, and what it returns: x's `address`, the address of the thread-local x
# (`tls`), the result of a `call` to x, or x's `size`.

set machines(x86_64) {
    loader /lib/x86_64-linux-gnu/ld-linux-x86-64.so.2  gnu GNU  flags {}  run {}
    enter {push %rbx; lea _GLOBAL_OFFSET_TABLE_(%rip), %rbx}  leave {pop %rbx; ret}
    probes {
        address {mov 1f(%rip), %rax; .data; 1: .quad x; .text}
        address {mov 1f(%rip), %rax; .section .rodata; 1: .quad x; .text}
        address {movabs $x, %rax}
        address {mov $x, %eax}
        address {mov $x, %rax}
        address {movzwl 1f(%rip), %eax; .data; 1: .word x; .text}
        address {movzbl 1f(%rip), %eax; .data; 1: .byte x; .text}
        address {lea x(%rip), %rax}
        address {lea 1f(%rip), %rcx; movslq (%rcx), %rax; add %rcx, %rax; .data; 1: .long x - .; .text}
        address {lea 1f(%rip), %rax; add (%rax), %rax; .section .rodata; 1: .quad x - .; .text}
        address {lea 1f(%rip), %rcx; movswq (%rcx), %rax; add %rcx, %rax; jmp 2f; 1: .word x - .; 2:}
        address {lea 1f(%rip), %rcx; movsbq (%rcx), %rax; add %rcx, %rax; jmp 2f; 1: .byte x - .; 2:}
        address {mov x@GOTPCREL(%rip), %rax}
        address {xor %r9d, %r9d; add x@GOTPCREL(%rip), %r9; mov %r9, %rax}
        address {push x@GOTPCREL(%rip); pop %rax}
        address {mov x@GOT(%rbx), %rax}
        address {movabs $x@GOT, %rax; mov (%rbx, %rax), %rax}
        address {movabs $x@GOTPLT, %rax; mov (%rbx, %rax), %rax}
        address {lea 1f(%rip), %rax; add (%rax), %rax; mov (%rax), %rax; .data; 1: .quad x@GOTPCREL; .text}
        address {movabs $x@GOTOFF, %rax; add %rbx, %rax}
        address {1: lea 1b(%rip), %rbx; movabs $_GLOBAL_OFFSET_TABLE_ - 1b, %rax; add %rax, %rbx
                 mov x@GOT(%rbx), %rax}
        call {call x@PLT}
        call {.byte 0xe8; .long x - . - 4}
        call {call *x@GOTPCREL(%rip)}
        call {pop %rbx; jmp *x@GOTPCREL(%rip)}
        call {movabs $x@PLTOFF, %rax; add %rbx, %rax; call *%rax}
        size {mov 1f(%rip), %rax; .data; 1: .quad x@SIZE; .text}
        size {mov 1f(%rip), %eax; .data; 1: .long x@SIZE; .text}
        tls {.byte 0x66; lea x@tlsgd(%rip), %rdi; .word 0x6666; rex64 call __tls_get_addr@PLT}
        tls {.byte 0x66; lea x@tlsgd(%rip), %rdi; .byte 0x66; rex64 call *__tls_get_addr@GOTPCREL(%rip)}
        tls {lea x@tlsgd(%rip), %rdi; movabs $__tls_get_addr@PLTOFF, %rax; add %rbx, %rax; call *%rax}
        own-tls {lea x@tlsld(%rip), %rdi; call __tls_get_addr@PLT; lea x@dtpoff(%rax), %rax}
        own-tls {lea x@tlsld(%rip), %rdi; call *__tls_get_addr@GOTPCREL(%rip); movabs $x@dtpoff, %rcx
                 add %rcx, %rax}
        own-tls {lea _TLS_MODULE_BASE_@tlsdesc(%rip), %rax; call *_TLS_MODULE_BASE_@tlscall(%rax)
                 add %fs:0, %rax; lea x@dtpoff(%rax), %rax}
        tls {lea x@tlsdesc(%rip), %r9; mov %r9, %rax; call *x@tlscall(%rax); add %fs:0, %rax}
        tls {mov x@gottpoff(%rip), %r12; xchg %r12, %rax; add %fs:0, %rax}
        tls {mov %fs:0, %rax; add x@gottpoff(%rip), %rax}
        tls {mov %fs:0, %rax; lea x@tpoff(%rax), %rax}
        tls {mov %fs:0, %rax; add 1f(%rip), %rax; .data; 1: .quad x@tpoff; .text}
    }
}

set machines(i686) {
    loader /usr/i686-linux-gnu/lib/ld-linux.so.2  gnu GNU  flags {-m elf_i386}  run qemu-i386
    enter {push %ebx; sub $8, %esp; call 9f; 9: pop %ebx; add $_GLOBAL_OFFSET_TABLE_ + (. - 9b), %ebx}
    leave {add $8, %esp; pop %ebx; ret}
    probes {
        address {mov 1f@GOTOFF(%ebx), %eax; .data; 1: .long x; .text}
        address {mov $x, %eax}
        address {movzwl 1f@GOTOFF(%ebx), %eax; .data; 1: .word x; .text}
        address {movzbl 1f@GOTOFF(%ebx), %eax; .data; 1: .byte x; .text}
        address {lea 1f@GOTOFF(%ebx), %eax; add (%eax), %eax; .data; 1: .long x - .; .text}
        address {mov x@GOT(%ebx), %eax}
        address {xor %eax, %eax; add x@GOT(%ebx), %eax}
        address {push x@GOT(%ebx); pop %eax}
        address {mov x@GOT, %ecx; mov %ecx, %eax}
        address {lea x@GOTOFF(%ebx), %eax}
        call {call x@PLT}
        call {xor %ebx, %ebx; call x}
        call {call *x@GOT(%ebx)}
        size {mov 1f@GOTOFF(%ebx), %eax; .data; 1: .long x@SIZE; .text}
        tls {lea x@tlsgd(, %ebx, 1), %eax; call ___tls_get_addr@PLT}
        tls {lea x@tlsgd(%ebx), %eax; call *___tls_get_addr@GOT(%ebx)}
        own-tls {lea x@tlsldm(%ebx), %eax; call ___tls_get_addr@PLT; lea x@dtpoff(%eax), %eax}
        own-tls {lea _TLS_MODULE_BASE_@tlsdesc(%ebx), %eax; call *_TLS_MODULE_BASE_@tlscall(%eax)
                 add %gs:0, %eax; lea x@dtpoff(%eax), %eax}
        tls {lea x@tlsdesc(%ebx), %eax; call *x@tlscall(%eax); add %gs:0, %eax}
        tls {mov x@gotntpoff(%ebx), %eax; add %gs:0, %eax}
        tls {mov x@indntpoff, %eax; add %gs:0, %eax}
        tls {mov %gs:0, %ecx; add x@indntpoff, %ecx; mov %ecx, %eax}
        tls {mov %gs:0, %eax; sub x@gottpoff(%ebx), %eax}
        tls {mov x@gottpoff(%ebx), %ecx; mov %gs:0, %eax; sub %ecx, %eax}
        tls {mov %gs:0, %eax; lea x@ntpoff(%eax), %eax}
        tls {mov %gs:0, %eax; sub $x@tpoff, %eax}
    }
}

set machines(aarch64) {
    loader /usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1  gnu GNU_AARCH64  flags {}  run qemu-aarch64
    enter {stp x29, x30, [sp, -16]!; mrs x9, tpidr_el0
           adrp x2, _GLOBAL_OFFSET_TABLE_; add x3, x2, :lo12:_GLOBAL_OFFSET_TABLE_}
    leave {ldp x29, x30, [sp], 16; ret}
    probes {
        address {ldr x0, 1f; .data; .balign 8; 1: .xword x; .text}
        address {ldr x0, 1f; b 2f; .balign 8; 1: .xword x; 2:}
        address {ldr w0, 1f; .data; .balign 4; 1: .word x; .text}
        address {adr x0, 1f; ldrh w0, [x0]; .data; 1: .hword x; .text}
        address {adr x1, 1f; ldr x0, [x1]; add x0, x0, x1; .data; 1: .xword x - .; .text}
        address {adr x1, 1f; ldrsw x0, [x1]; add x0, x0, x1; .data; 1: .word x - .; .text}
        address {adr x1, 1f; ldrsh x0, [x1]; add x0, x0, x1; b 2f; 1: .hword x - ., 0; 2:}
        address {movz x0, :abs_g3:x; movk x0, :abs_g2_nc:x; movk x0, :abs_g1_nc:x; movk x0, :abs_g0_nc:x}
        address {movz x0, :abs_g2:x; movk x0, :abs_g1_nc:x; movk x0, :abs_g0_nc:x}
        address {movz x0, :abs_g1:x; movk x0, :abs_g0_nc:x}
        address {movz x0, :abs_g0:x}
        address {movz x0, :abs_g2_s:x; movk x0, :abs_g1_nc:x; movk x0, :abs_g0_nc:x}
        address {movz x0, :abs_g1_s:x; movk x0, :abs_g0_nc:x}
        address {movz x0, :abs_g0_s:x}
        address {adr x1, 1f; 1: movz x0, :prel_g3:x; movk x0, :prel_g2_nc:x + 4; movk x0, :prel_g1_nc:x + 8
                 movk x0, :prel_g0_nc:x + 12; add x0, x0, x1}
        address {adr x1, 1f; 1: movz x0, :prel_g2:x; movk x0, :prel_g1_nc:x + 4
                 movk x0, :prel_g0_nc:x + 8; add x0, x0, x1}
        address {adr x1, 1f; 1: movz x0, :prel_g1:x; movk x0, :prel_g0_nc:x + 4; add x0, x0, x1}
        address {adr x1, 1f; 1: movz x0, :prel_g0:x; add x0, x0, x1}
        address {adr x0, x}
        address {adrp x0, x; add x0, x0, :lo12:x}
        address {adrp x0, :pg_hi21_nc:x; add x0, x0, :lo12:x}
        load {ldr w0, x}
        load {adrp x0, x; ldrb w0, [x0, :lo12:x]}
        load {adrp x0, x; ldrh w0, [x0, :lo12:x]}
        load {adrp x0, x; ldr w0, [x0, :lo12:x]}
        load {adrp x0, x; ldr x0, [x0, :lo12:x]}
        load {adrp x0, x; ldr q0, [x0, :lo12:x]; fmov x0, d0}
        address {adrp x0, :got:x; ldr x0, [x0, :got_lo12:x]}
        address {ldr x0, :got:x}
        address {ldr x0, [x2, :gotpage_lo15:x]}
        address {ldr x0, [x3, :gotoff_lo15:x]}
        address {movz x0, :gotoff_g1:x; movk x0, :gotoff_g0_nc:x; ldr x0, [x3, x0]}
        call {bl x}
        call {ldp x29, x30, [sp], 16; b x}
        call {ldp x29, x30, [sp], 16; cbz xzr, x}
        call {ldp x29, x30, [sp], 16; tbz xzr, 0, x}
        tls {adrp x0, :tlsgd:x; add x0, x0, :tlsgd_lo12:x; bl __tls_get_addr; nop}
        tls {adr x0, :tlsgd:x; bl __tls_get_addr; nop}
        tls {movz x0, :tlsgd_g1:x; movk x0, :tlsgd_g0_nc:x; add x0, x3, x0; bl __tls_get_addr; nop}
        own-tls {adrp x0, :tlsldm:x; add x0, x0, :tlsldm_lo12_nc:x; bl __tls_get_addr; nop
                 add x0, x0, :dtprel_hi12:x; add x0, x0, :dtprel_lo12_nc:x}
        own-tls {adr x0, :tlsldm:x; bl __tls_get_addr; nop; add x0, x0, :dtprel_lo12:x}
        own-tls {adr x0, :tlsldm:x; bl __tls_get_addr; nop; movz x1, :dtprel_g2:x
                 movk x1, :dtprel_g1_nc:x; movk x1, :dtprel_g0_nc:x; add x0, x0, x1}
        own-tls {adr x0, :tlsldm:x; bl __tls_get_addr; nop; movz x1, :dtprel_g1:x
                 movk x1, :dtprel_g0_nc:x; add x0, x0, x1}
        own-tls {adr x0, :tlsldm:x; bl __tls_get_addr; nop; movz x1, :dtprel_g0:x; add x0, x0, x1}
        own-tls {adrp x0, :tlsdesc:_TLS_MODULE_BASE_; ldr x1, [x0, :tlsdesc_lo12:_TLS_MODULE_BASE_]
                 add x0, x0, :tlsdesc_lo12:_TLS_MODULE_BASE_; .tlsdesccall _TLS_MODULE_BASE_; blr x1
                 add x0, x0, x9; add x0, x0, :dtprel_lo12:x}
        tls {adrp x0, :tlsdesc:x; ldr x1, [x0, :tlsdesc_lo12:x]; add x0, x0, :tlsdesc_lo12:x
             .tlsdesccall x; blr x1; add x0, x0, x9}
        tls {ldr x1, :tlsdesc:x; adr x0, :tlsdesc:x; .tlsdesccall x; blr x1; add x0, x0, x9}
        tls {movz x0, :tlsdesc_off_g1:x; movk x0, :tlsdesc_off_g0_nc:x; .tlsdescldr x; ldr x1, [x3, x0]
             .tlsdescadd x; add x0, x3, x0; .tlsdesccall x; blr x1; add x0, x0, x9}
        tls {adrp x4, :gottprel:x; ldr x4, [x4, :gottprel_lo12:x]; add x0, x4, x9}
        tls {ldr x0, :gottprel:x; add x0, x0, x9}
        tls {movz x0, :gottprel_g1:x; movk x0, :gottprel_g0_nc:x; ldr x0, [x3, x0]; add x0, x0, x9}
        tls {add x0, x9, :tprel_hi12:x; add x0, x0, :tprel_lo12_nc:x}
        tls {add x0, x9, :tprel_lo12:x}
        tls {movz x0, :tprel_g2:x; movk x0, :tprel_g1_nc:x; movk x0, :tprel_g0_nc:x; add x0, x0, x9}
        tls {movz x0, :tprel_g1:x; movk x0, :tprel_g0_nc:x; add x0, x0, x9}
        tls {movz x0, :tprel_g0:x; add x0, x0, x9}
        tls-load {ldrb w0, [x9, :tprel_lo12:x]}
        tls-load {ldrh w0, [x9, :tprel_lo12_nc:x]}
        tls-load {ldr w0, [x9, :tprel_lo12:x]}
        tls-load {ldr x0, [x9, :tprel_lo12_nc:x]}
    }
}

set machines(riscv64) {
    loader /usr/riscv64-linux-gnu/lib/ld-linux-riscv64-lp64d.so.1  gnu GNU_RISCV  flags --no-relax-gp
    run qemu-riscv64  enter {addi sp, sp, -16; sd ra, 0(sp)}  leave {ld ra, 0(sp); addi sp, sp, 16; ret}
    probes {
        address {ld a0, 1f; .data; .balign 8; 1: .dword x; .text}
        address {ld a0, 1f; .section .rodata; .balign 8; 1: .dword x; .text}
        address {lwu a0, 1f; .data; .balign 4; 1: .word x; .text}
        address {lla a1, 1f; lw a0, 0(a1); add a0, a0, a1; .data; 1: .reloc ., R_RISCV_32_PCREL, x; .word 0; .text}
        own-address {lla a1, 1f; lw a0, 0(a1); add a0, a0, a1; .data; 1: .word x - 1b; .text}
        own-address {lla a1, 1f; ld a0, 0(a1); add a0, a0, a1; .data; 1: .dword x - 1b; .text}
        address {lui a0, %hi(x); addi a0, a0, %lo(x)}
        address {lla a0, x}
        load {lui a0, %hi(x); lw a1, %lo(x)(a0); sw a1, %lo(x)(a0); mv a0, a1}
        load {lw a0, x; sw a0, x, a1}
        address {1: auipc a0, %got_pcrel_hi(x); ld a0, %pcrel_lo(1b)(a0)}
        call {call x@plt}
        call {.reloc ., R_RISCV_CALL, x; auipc ra, 0; .option norvc; jalr ra}
        call {jal x}
        call {ld ra, 0(sp); addi sp, sp, 16; tail x}
        call {ld ra, 0(sp); addi sp, sp, 16; .reloc ., R_RISCV_RVC_JUMP, x; .2byte 0xa001}
        call {ld ra, 0(sp); addi sp, sp, 16; .reloc ., R_RISCV_BRANCH, x; .4byte 0x63}
        tls {la.tls.gd a0, x; call __tls_get_addr@plt}
        tls {la.tls.ie a0, x; add a0, a0, tp}
        tls {lui a0, %tprel_hi(x); add a0, a0, tp, %tprel_add(x); addi a0, a0, %tprel_lo(x)}
        tls-load {lui a0, %tprel_hi(x); add a0, a0, tp, %tprel_add(x); lw a1, %tprel_lo(x)(a0)
                  sw a1, %tprel_lo(x)(a0); mv a0, a1}
    }
}

# Arm's probes serve for Thumb too. r4 has the address of the GOT and r5 the thread pointer, `word`
# loads a constant, and `here` adds the address of that constant.
set arm_state {
    .syntax unified; .arch armv7-a
    .macro word value:vararg; ldr r0, 1f; b 2f; .balign 4; 1: .word \value; 2:; .endm
    .macro here; adr r1, 1b; add r0, r1; .endm
}
set arm_facts {
    loader /usr/arm-linux-gnueabihf/lib/ld-linux-armhf.so.3  gnu GNU_ARM  flags {}  run qemu-arm
    enter {push {r4-r6, lr}; mrc p15, 0, r5, c13, c0, 3; word _GLOBAL_OFFSET_TABLE_ - .; here; mov r4, r0}
    leave {pop {r4-r6, pc}}
}
set arm_probes {
    address {word x}
    address {word 3f - .; here; ldr r0, [r0]; .data; .balign 4; 3: .word x; .text}
    address {word 3f - .; here; ldr r0, [r0]; .data; .balign 4; 3: .word x(target1); .text}
    address {word 3f - .; here; ldrh r0, [r0]; .data; 3: .hword x; .text}
    address {word 3f - .; here; ldrb r0, [r0]; .data; 3: .byte x; .text}
    address {word x - .; here}
    address {movw r0, #:lower16:x; movt r0, #:upper16:x}
    address {movw r0, #:lower16:x - 3f; movt r0, #:upper16:x - 3f; adr r1, 3f; add r0, r1; .balign 4; 3:}
    address {word x(GOT); ldr r0, [r4, r0]}
    address {word x(GOT_PREL); here; ldr r0, [r0]}
    address {word x(target2); here; ldr r0, [r0]}
    address {word x(GOTOFF); add r0, r4}
    call {bl x}
    call {blx x}
    call {pop {r4-r6, lr}; b x}
    call {pop {r4-r6, lr}; cmp r0, r0; beq x}
    call {cmp r0, r0; it eq; bleq x}
    tls {word x(tlsgd); here; bl __tls_get_addr}
    own-tls {word x(tlsldm); here; bl __tls_get_addr; mov r6, r0; word x(tlsldo); add r0, r6}
    tls {word x(gottpoff); here; ldr r0, [r0]; add r0, r5}
    tls {word x(tpoff); add r0, r5}
}
set machines(arm) [list {*}$arm_facts state "$arm_state; .arm" probes [concat $arm_probes {
    load {.reloc ., R_ARM_ALU_PC_G0_NC, x; sub r0, pc, #8; .reloc ., R_ARM_ALU_PC_G1_NC, x; sub r0, r0, #4
          .reloc ., R_ARM_LDR_PC_G2, x; ldr r0, [r0]}
    load {add r0, pc, #:pc_g0_nc:x - 8; add r0, r0, #:pc_g1_nc:x - 4; ldrh r0, [r0, #:pc_g2:x]}
    tls {ldr r0, 3f; 4: bl x(tlscall); add r0, r5; b 5f; 3: .word x(tlsdesc) + (. - 4b); 5:}
    tls {ldr r0, 3f; .tlsdescseq x; 4: add r0, pc, r0; .tlsdescseq x; ldr r1, [r0, #4]; .tlsdescseq x
         blx r1; add r0, r5; b 5f; 3: .word x(tlsdesc) + (. - 4b); 5:}
}]]
set machines(thumb) [list {*}$arm_facts state "$arm_state; .thumb" probes [concat $arm_probes {
    tls {ldr r0, 3f; 4: bl x(tlscall); add r0, r5; b 5f; .balign 4; 3: .word x(tlsdesc) + (. - 4b + 1); 5:}
}]]
