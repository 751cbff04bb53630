package schema

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// onNetwork reports whether path may be on a file system that several machines
// share. WAL needs shared memory, which they do not have.
func onNetwork(path string) bool {
	var stat unix.Statfs_t
	if unix.Statfs(filepath.Dir(path), &stat) != nil {
		return true
	}
	const lustre, gpfs, beegfs, panfs, weka = 0x0BD00BD0, 0x47504653, 0x19830326, 0xAAD7AAEA, 0x18031977
	switch uint32(stat.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC, lustre, gpfs, beegfs, panfs, weka:
		return true
	}
	return false
}
