package schema

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

func onNetwork(path string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(filepath.Dir(path), &stat) != nil || stat.Flags&unix.MNT_LOCAL == 0
}
