// Package blocking lets Ctrl-C end a wait for input.
package blocking

import "context"

// Read returns what read does, unless ctx ends first. A read cannot be stopped, so it is then left behind.
func Read(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
