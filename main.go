// Credence tells protein modellers how far to trust an alignment.
package main

import (
	"os"

	"credence/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
