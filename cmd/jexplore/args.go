package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jthreads/jthreads/internal/hooked"
)

// A commandLine is jexplore's arguments, sorted out.
type commandLine struct {
	schedules int // 0 for the default
	help      bool
	dir       string // from -C
	flags     hooked.Flags
	rest      []string // for go test, as they were
}

// taken are the flags that are not passed on as they are. Each has a value.
var taken = []string{"schedules", "C", "tags", "overlay", "gcflags"}

func parse(args []string) (line commandLine, err error) {
	for ; len(args) > 0 && args[0] != "-args" && args[0] != "--args" && args[0] != "--"; args = args[1:] {
		name, value, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		if !strings.HasPrefix(args[0], "-") || !slices.Contains(taken, name) {
			line.help = line.help || slices.Contains([]string{"-h", "-help", "--help"}, args[0])
			line.rest = append(line.rest, args[0])
			continue
		}
		if !hasValue {
			if args = args[1:]; len(args) == 0 {
				return line, fmt.Errorf("-%s needs a value", name)
			}
			value = args[0]
		}
		switch name {
		case "schedules":
			if line.schedules, err = strconv.Atoi(value); err != nil || line.schedules <= 0 {
				return line, fmt.Errorf("-schedules needs a positive number, not %q", value)
			}
		case "C":
			line.dir = value
		default:
			line.flags.Take(name, value)
		}
	}
	line.rest = append(line.rest, args...)
	return line, nil
}
