// Package cputime reads this process's CPU clock, which other work on the
// machine does not inflate as it does wall time.
package cputime
