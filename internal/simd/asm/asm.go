// Package asm holds the steps that the avo generators of the amd64 kernels share.
// Names that end in 32 or 64 work on vectors of float32 or float64.
package asm

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Begin starts a kernel that keeps none of its pointers.
func Begin(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// End returns from a kernel.
func End() {
	build.VZEROUPPER()
	build.RET()
}

// Param loads a parameter that is an integer or a pointer.
func Param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Integer loads an integer or a pointer, or copies one.
func Integer(from operand.Op) reg.GPVirtual {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}

// Base loads the address of the first element of a slice parameter.
func Base(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// Len loads the length of a slice parameter.
func Len(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// Address returns where a number lies, given the indexes that lead to it within c.
func Address(c gotypes.Component, indexes ...int) operand.Mem {
	for _, i := range indexes {
		c = c.Index(i)
	}
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// into returns a new 256-bit register, filled by an instruction from its operands.
func into(instruction func(...operand.Op), operands ...operand.Op) reg.VecVirtual {
	v := build.YMM()
	instruction(append(operands, v)...)
	return v
}

// Load32 loads a vector.
func Load32(from operand.Mem) reg.VecVirtual { return into(build.VMOVUPS, from) }

// Load64 loads a vector.
func Load64(from operand.Mem) reg.VecVirtual { return into(build.VMOVUPD, from) }

// Broadcast32 loads a number into every lane.
func Broadcast32(from operand.Op) reg.VecVirtual { return into(build.VBROADCASTSS, from) }

// Broadcast64 loads a number into every lane.
func Broadcast64(from operand.Op) reg.VecVirtual { return into(build.VBROADCASTSD, from) }

// Permute64 returns the given lanes of v, the lowest first.
func Permute64(v reg.VecVirtual, a, b, c, d uint8) reg.VecVirtual {
	return into(build.VPERMPD, operand.U8(a|b<<2|c<<4|d<<6), v)
}

// Zeros32 returns n vectors of zeros, of the width that register makes.
func Zeros32(register func() reg.VecVirtual, n int) []reg.VecVirtual {
	v := make([]reg.VecVirtual, n)
	for i := range v {
		v[i] = register()
		build.VXORPS(v[i], v[i], v[i])
	}
	return v
}

// Zero64 returns a vector of zeros.
func Zero64() reg.VecVirtual {
	v := build.YMM()
	build.VXORPD(v, v, v)
	return v
}
