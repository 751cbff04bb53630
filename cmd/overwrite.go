package cmd

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"time"

	"credence/internal/opened"
	"credence/schema"
)

// guardInput refuses a path that holds a file which this command has read, or
// which was ingested into the database, unless --replace was given.
func (env *environment) guardInput(ctx context.Context, path string) error {
	info, exists := regularFile(path)
	if !exists || env.replace || env.isDatabase(path) || env.written.Has(info) {
		return nil
	}
	if opened.Includes(info) || env.isStdin(info) {
		return fmt.Errorf("%s is an input of this command; name another file, or give --replace to overwrite it", path)
	}
	return env.consultDB(ctx, func(db *schema.DB) error {
		marks, err := db.PathMarks(path)
		if err != nil {
			return err
		}
		if was, err := env.wasIngested(ctx, db, append(marks, schema.StampMark(info))); !was {
			return err
		}
		return fmt.Errorf("%s was ingested into %s; name another file, or give --replace to overwrite it", path, env.database())
	})
}

func regularFile(path string) (fs.FileInfo, bool) {
	info, err := os.Stat(path)
	return info, err == nil && info.Mode().IsRegular()
}

func (env *environment) isStdin(info fs.FileInfo) bool {
	stdin, ok := env.stdin.(*os.File)
	if !ok {
		return false
	}
	behind, err := stdin.Stat()
	return err == nil && os.SameFile(info, behind)
}

// consultDB runs use on the command's database, if there is one, which it opens if need be.
func (env *environment) consultDB(ctx context.Context, use func(*schema.DB) error) error {
	if env.db != nil {
		return use(env.db)
	}
	if !schema.IsSQLite(env.database()) {
		return nil
	}
	return env.withDB(ctx, schema.ReadOnly, use)
}

// recordIngested marks every file that this command has read as ingested.
func recordIngested(ctx context.Context, db *schema.DB) error {
	var marks []schema.FileMark
	for _, f := range opened.Files() {
		byPath, _ := db.PathMarks(f.Path) // a file that has gone since has only its stamp
		marks = append(append(marks, byPath...), schema.StampMark(f.Info))
	}
	return db.Write(ctx, func(tx *schema.Tx) error { return tx.AddIngested(marks) })
}

// releasePaths tells the database when output has taken the place of a file
// that was ingested, so that writing there again needs no --replace. If the
// database is busy or read-only, the place merely stays protected.
func (env *environment) releasePaths(ctx context.Context) {
	if env.superseded == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = env.withDB(ctx, schema.ReadWrite, func(db *schema.DB) error {
		return db.Write(ctx, func(tx *schema.Tx) error { return tx.ForgetIngested(env.superseded) })
	})
}

// noteWritten records a file as this command's own output.
func (env *environment) noteWritten(ctx context.Context, path string) error {
	info, exists := regularFile(path)
	if !exists {
		return nil
	}
	env.written.Add(info)
	if env.db == nil {
		return nil
	}
	marks, err := env.db.PathMarks(path)
	if err != nil {
		return err
	}
	was, err := env.wasIngested(ctx, env.db, marks)
	if was {
		env.superseded = append(env.superseded, marks...)
	}
	return err
}
