//go:build !(amd64 || arm64) || noasm

package tkf92

func fastestKernels() rowKernels { return portableKernels }
