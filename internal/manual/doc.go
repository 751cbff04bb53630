// Package manual keeps the generated pages in step with the program. Its tests
// build docs/schema.md from the comments in a new database's own definitions,
// and docs/questions.md from the headers of the named questions:
//
//	go test ./internal/manual -update
package manual
