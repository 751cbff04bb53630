//go:build !amd64 || noasm

package surface

func (m *molecule) hide(i int, partners []int32) { m.plainHide(i, partners) }
