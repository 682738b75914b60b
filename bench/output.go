package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/jthreads/jthreads/bench/internal/report"
)

// An output is a file that a flag asks for.
type output struct {
	flag, path string
	format     func(*report.Report, io.Writer) error
}

type outputs []output

func (o options) outputs() outputs {
	return slices.DeleteFunc(outputs{
		{"-json", o.json, (*report.Report).WriteJSON},
		{"-svg", o.svg, (*report.Report).WriteSVG},
		{"-markdown", o.markdown, (*report.Report).WriteMarkdown},
	}, func(out output) bool { return out.path == "" })
}

// try finds a bad path before minutes are spent measuring. It leaves the
// contents of an existing file alone.
func (outs outputs) try() error {
	for i, out := range outs {
		if first := slices.IndexFunc(outs, func(o output) bool { return o.path == out.path }); first < i {
			return fmt.Errorf("%s and %s both name %s", outs[first].flag, out.flag, out.path)
		}
		f, err := os.OpenFile(out.path, os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			return fmt.Errorf("%s: %w", out.flag, err)
		}
		f.Close()
	}
	return nil
}

func (outs outputs) write(r *report.Report) error {
	var errs []error
	for _, out := range outs {
		var b bytes.Buffer
		err := out.format(r, &b)
		if err == nil {
			err = os.WriteFile(out.path, b.Bytes(), 0o666)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", out.flag, err))
		}
	}
	return errors.Join(errs...)
}
