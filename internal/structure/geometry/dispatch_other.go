//go:build !(amd64 || arm64) || noasm

package geometry

func sweep(blocks []block, in *sweepInput, out *sweepOutput) { plainSweep(blocks, in, out) }
