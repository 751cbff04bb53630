package cmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"credence/cmd/shell"
	"credence/schema"
)

var removeCommand = &command{
	name:    "remove",
	summary: "Delete families, proteins, imported alignments, requests or tables",
	help: `Lists what it would delete, with the results that depend on it, and then asks.
It deletes everything that is named or nothing. Later work reuses the space;
` + "`credence query --write VACUUM`" + ` gives it back to the disk.`,
	examples: `credence remove family sh2
credence remove request pairwise:lg --yes`,
}

// choosing adds what a command's arguments name to a removal.
type choosing func(ctx context.Context, db *schema.DB, removal *schema.Removal, args []string) error

var removeCommands = []*command{
	removeCommand,
	{
		name: "remove family", args: "NAME...", summary: "Delete families, with all their results",
		examples: "credence remove family sh2 subt",
		define:   removing(1, collectionsOf(schema.Family)),
	},
	{
		name: "remove collection", args: "NAME...", summary: "Delete collections, pair lists or searches, with all that uses them",
		examples: "credence remove collection templates",
		define:   removing(1, collectionsOf(schema.Proteins, schema.Family, schema.Pairs, schema.Search)),
	},
	{
		name: "remove protein", args: "COLLECTION NAME...", summary: "Delete proteins of a collection",
		help:     "To take a member out of a family, ingest the family without it, with --replace.",
		examples: "credence remove protein templates 1mbo 2hhb_A",
		define:   removing(2, proteinsOf((*schema.Removal).Protein, schema.Proteins)),
	},
	{
		name: "remove profile", args: "COLLECTION NAME...", summary: "Delete proteins' profiles and keep the proteins",
		examples: "credence remove profile targets T0644",
		define:   removing(2, proteinsOf((*schema.Removal).Profiles, schema.Proteins, schema.Family)),
	},
	{
		name: "remove distances", args: "COLLECTION NAME...", summary: "Delete proteins' predicted distances and keep the proteins",
		examples: "credence remove distances targets T0644",
		define:   removing(2, proteinsOf((*schema.Removal).Distances, schema.Proteins, schema.Family)),
	},
	{
		name: "remove method", args: "NAME...", summary: "Delete imported alignments",
		examples: "credence remove method mafft\ncredence remove method mafft --family sh2",
		define: func(flags *pflag.FlagSet) action {
			families := flags.StringSlice("family", nil, "only in these `FAMILIES` or pair lists, separated by commas")
			return removing(1, func(ctx context.Context, db *schema.DB, removal *schema.Removal, methods []string) error {
				return chooseMethods(ctx, db, removal, methods, *families)
			})(flags)
		},
	},
	{
		name: "remove request", args: "STAGE[:TAG]...", summary: "Withdraw compute requests and delete their results",
		help:     "`credence status` lists the requests.",
		examples: "credence remove request pairwise:lg\ncredence remove request mcmc --family glob",
		define: func(flags *pflag.FlagSet) action {
			families := flags.StringSlice("family", nil, "only the requests for these `FAMILIES`, pair lists or searches")
			subject := flags.String("method", "", "only the request that reads this `METHOD`")
			return removing(1, each(func(ctx context.Context, db *schema.DB, removal *schema.Removal, title string) error {
				return stages.Withdraw(ctx, db, removal, title, *families, *subject)
			}))(flags)
		},
	},
	{
		name: "remove table", args: "NAME...", summary: "Delete tables that were ingested",
		examples: "credence remove table folds",
		define: removing(1, each(func(ctx context.Context, db *schema.DB, removal *schema.Removal, name string) error {
			return removal.Table(ctx, db, name)
		})),
	},
}

func each(choose func(context.Context, *schema.DB, *schema.Removal, string) error) choosing {
	return func(ctx context.Context, db *schema.DB, removal *schema.Removal, names []string) error {
		for _, name := range names {
			if err := choose(ctx, db, removal, name); err != nil {
				return err
			}
		}
		return nil
	}
}

func collectionsOf(kinds ...schema.Kind) choosing {
	return func(ctx context.Context, db *schema.DB, removal *schema.Removal, names []string) (err error) {
		collections := make([]schema.Collection, len(names))
		for k, name := range names {
			if collections[k], err = schema.FindCollection(ctx, db, name, kinds...); err != nil {
				return err
			}
		}
		return stages.RemoveCollections(ctx, db, removal, collections)
	}
}

func proteinsOf(add func(*schema.Removal, context.Context, schema.Querier, *schema.Protein) error, kinds ...schema.Kind) choosing {
	return func(ctx context.Context, db *schema.DB, removal *schema.Removal, args []string) error {
		c, err := schema.FindCollection(ctx, db, args[0], kinds...)
		if err != nil {
			return err
		}
		return each(func(ctx context.Context, db *schema.DB, removal *schema.Removal, name string) error {
			p, err := schema.LookupProtein(ctx, db, c.ID, name)
			if p == nil {
				return cmp.Or(err, fmt.Errorf("%s has no protein named %q", c.Name, name))
			}
			return add(removal, ctx, db, p)
		})(ctx, db, removal, args[1:])
	}
}

func chooseMethods(ctx context.Context, db *schema.DB, removal *schema.Removal, methods, families []string) error {
	ids := make([]int64, max(len(families), 1)) // one 0 stands for all
	for k, name := range families {
		c, err := schema.FindCollection(ctx, db, name, schema.Family, schema.Pairs, schema.Search)
		if err != nil {
			return err
		}
		ids[k] = c.ID
	}
	for _, method := range methods {
		for _, id := range ids {
			if err := removal.Import(ctx, db, method, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// removing defines a remove command that takes at least minArgs arguments.
func removing(minArgs int, choose choosing) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		yes := flags.BoolP("yes", "y", false, "do not ask")
		return func(ctx context.Context, env *environment, args []string) error {
			if len(args) < minArgs {
				return misuse("name what to remove")
			}
			return env.withDB(ctx, schema.ReadWrite, func(db *schema.DB) error {
				removal := schema.NewRemoval()
				if err := choose(ctx, db, removal, args); err != nil {
					return err
				}
				things, err := removal.Describe(ctx, db)
				if err != nil {
					return err
				}
				env.warn("This deletes\n  %s", strings.Join(things, "\n  "))
				if !*yes && !env.confirm(ctx) {
					return errors.New("nothing was deleted; answer y, or give --yes")
				}
				defer storeGaps(ctx, db)
				if err := db.Write(ctx, func(tx *schema.Tx) error { return tx.Remove(removal) }); err != nil {
					return err
				}
				return db.EraseRemnants(context.WithoutCancel(ctx))
			})
		}
	}
}

func (env *environment) confirm(ctx context.Context) bool {
	fmt.Fprint(env.stderr, "Go ahead? [y/N] ")
	answer, err := shell.Interruptible(ctx, func() (string, error) { return bufio.NewReader(env.stdin).ReadString('\n') })
	if err != nil {
		fmt.Fprintln(env.stderr)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
