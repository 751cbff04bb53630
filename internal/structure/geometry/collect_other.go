//go:build !amd64 || noasm

package geometry

func (g *grid) collect(k int, runs *runs, limit float32, into []int32) int {
	return g.plainCollect(k, runs, limit, into)
}
