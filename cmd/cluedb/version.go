package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/store/starter"
)

// version is set for a release, with -ldflags "-X main.version=v1.2.3".
var version string

// buildVersion falls back on what Go recorded: the module's version, which in a
// clone names the commit and says if files had changed.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func describeBuild() string {
	return fmt.Sprintf("cluedb %s (%s, %s/%s)\n\n%s\n\n%s",
		buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH,
		strings.TrimSpace(starter.Notice), associations.Notice)
}
