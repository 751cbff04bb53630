//go:build !linux && !darwin && !windows

package schema

// onNetwork assumes the worst where it cannot tell.
func onNetwork(string) bool { return true }
