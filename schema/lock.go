package schema

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// writeLock keeps a second writer out for a whole command, where SQLite would
// only do so for a transaction. The system releases it if the process is killed.
type writeLock struct{ file *flock.Flock }

// lockWait outlasts a reader that is settling the file.
const lockWait = 3 * time.Second

// Lock keeps other processes from locking the same name until release is called.
func Lock(ctx context.Context, name string) (release func(), err error) {
	lock, err := lockForWriting(ctx, name)
	return func() { _ = lock.release() }, err
}

func lockForWriting(ctx context.Context, path string) (*writeLock, error) {
	for deadline := time.Now().Add(lockWait); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		lock, err := tryLock(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errors.New("its folder does not exist")
		} else if err != nil {
			return nil, fmt.Errorf("%w (%w)", errReadOnly, err)
		}
		if lock != nil {
			return lock, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("another credence is writing to this database; queries work meanwhile, and this command can run when it has finished")
}

// tryLock returns nil if another process has the lock.
func tryLock(path string) (*writeLock, error) {
	// Open for writing, as NFS demands, and to all who share the folder.
	file := flock.New(path+"-lock", flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if ok, err := file.TryLock(); !ok {
		return nil, err
	}
	// The last holder may have removed the file between our opening and locking it.
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(file.Path())
	if heldErr != nil || namedErr != nil || !os.SameFile(held, named) {
		return nil, file.Unlock()
	}
	return &writeLock{file}, nil
}

func (l *writeLock) release() error {
	removeErr := os.Remove(l.file.Path())
	err := l.file.Unlock()
	if removeErr != nil {
		_ = os.Remove(l.file.Path()) // Windows removes only closed files; a leftover is harmless
	}
	return err
}
