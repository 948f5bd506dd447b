# What compilers seldom emit: aliases, data among code, runs of zeros and a broken instruction.
	.text
	.globl	first, alias
	.type	first, @function
	.type	alias, @function
first:
alias:	nop
	.size	first, 1
	.size	alias, 1
label:	call	elsewhere
	.zero	20
	ret
	.type	table, @object
table:	.ascii	"data in the middle of code"
	.long	elsewhere
	.weak	long_one
	.hidden	long_one
long_one:
	movabs	$elsewhere + 5, %rax
	.byte	0, 0
cut_short:
	.byte	0x48, 0x8b

	.section .text.nameless, "axG", @progbits, group, comdat
	call	first
	jmp	.

	.comm	shared, 8, 16
	.set	constant, 0x1234
	.data
	.quad	first - 3
