// Package version says which release of credence this is.
package version

// Number is recorded with every result.
const Number = "0.1.0"
