# A symbol of each class.
	.file	"classes.s"
	.text
	.globl	global_code, chooser
	.weak	weak_code, weak_undefined
	.type	global_code, @function
	.type	chooser, @gnu_indirect_function
global_code:
	call	undefined
	.size	global_code, 5
local_code:
	call	weak_undefined
weak_code:
chooser:
	ret

	.data
	.globl	global_data
	.weak	weak_data
	.type	weak_data, @object
	.type	unique, @gnu_unique_object
global_data:
	.quad	0, 0
	.size	global_data, 16
weak_data:
unique:	.long	0

	.section .rodata
read_only:
	.byte	0
	.lcomm	zeroed, 64
	.comm	common, 8, 16
	.set	absolute, 0x1234
