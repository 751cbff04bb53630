package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"credence/compute"
	"credence/internal/opened"
	"credence/schema"
)

// environment is a command's streams and common flags.
type environment struct {
	stdin           io.Reader
	stdout, stderr  io.Writer
	demoFiles       fs.FS
	command         string // as in "credence ingest homstrad", once it has ended
	dbPath          string
	ownDatabaseOnly bool // $CREDENCE_DB does not count
	jobs            int
	quiet           bool
	scratch         bool // its database ends with it
	replace         bool // output may take the place of an input

	snapshot   *snapshot         // nil unless a session may write
	db         *schema.DB        // while withDB has it open
	written    opened.Set        // this command's own output
	superseded []schema.FileMark // of ingested files whose place it has taken
	answered   []schema.Basis    // of the answers whose gaps are still to be told
	noticed    []string          // what has been said of missing and stale results

	gapsFound map[string][]compute.Gap // by the stages that were wanted; nil except in [environment.forEach]
}

// database returns the path of the database.
func (env *environment) database() string { return cmp.Or(env.namedDatabase(), "credence.db") }

// namedDatabase returns the database that the user has named, or "".
func (env *environment) namedDatabase() string {
	if env.ownDatabaseOnly {
		return env.dbPath
	}
	return cmp.Or(env.dbPath, os.Getenv("CREDENCE_DB"))
}

// withDB opens the database for as long as use runs.
func (env *environment) withDB(ctx context.Context, access schema.Access, use func(*schema.DB) error) error {
	return env.withFile(ctx, env.database(), access, func(db *schema.DB) error {
		env.db = db
		defer func() { env.db = nil }()
		return use(db)
	})
}

func (env *environment) withFile(ctx context.Context, path string, access schema.Access, use func(*schema.DB) error) error {
	db, err := schema.OpenNotifying(ctx, path, access, func(message string) { env.warn("%s", message) })
	if err != nil {
		return err
	}
	if db.Migrated() { // a writer's last step, without which every later question would be slower
		_ = env.withFile(ctx, path, schema.ReadWrite, func(writer *schema.DB) error { storeGaps(ctx, writer); return nil })
	}
	err = use(db)
	if closeErr := db.Close(); closeErr != nil && (err == nil || errors.Is(err, errReported)) {
		return closeErr
	}
	return err
}

// say writes a line to stderr, unless --quiet.
func (env *environment) say(format string, args ...any) {
	if !env.quiet {
		env.warn(format, args...)
	}
}

// warn writes a line to stderr.
func (env *environment) warn(format string, args ...any) {
	fmt.Fprintf(env.stderr, format+"\n", args...)
}
