//go:build !linux

package badgerdir

import "github.com/dgraph-io/badger/v4"

// UseSmallPages has nothing to do except on Linux.
func UseSmallPages(badger.Options) {}
