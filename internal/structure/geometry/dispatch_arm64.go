//go:build !noasm

package geometry

func sweep(blocks []block, in *sweepInput, out *sweepOutput) { sweepNEON(blocks, in, out) }
