package opened

import (
	"io/fs"
	"syscall"
)

// serial is a number that a file keeps for life, and that few others share.
func serial(info fs.FileInfo) uint64 {
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime
	return uint64(created.HighDateTime)<<32 | uint64(created.LowDateTime)
}
