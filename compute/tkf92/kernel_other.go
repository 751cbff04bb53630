package tkf92

func fastestKernels() rowKernels { return portableKernels }
