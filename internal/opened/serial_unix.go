//go:build unix

package opened

import (
	"io/fs"
	"syscall"
)

// serial is a number that a file keeps for life, and that few others share.
func serial(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
