package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/jthreads/jthreads/bench/internal/report"
)

// portableRow returns the row of a workload on the portable parker. A build has
// only one parker, so it runs this program again, built with the other.
func portableRow(workload, title string) row {
	name := "portable-" + workload
	return row{name, title + ", on the portable parker", false, func(r *rig) error {
		other, err := runPortable(workload, r.report.Setting)
		for _, ratio := range other.Ratios {
			// The limits on time are those of the direct parker.
			ratio.Name, ratio.Group, ratio.Limit = name, "The portable parker, under -tags purego", 0
			r.report.Ratios = append(r.report.Ratios, ratio)
		}
		return err
	}}
}

func runPortable(workload string, s report.Setting) (r report.Report, err error) {
	dir, err := os.MkdirTemp("", "jthreads-bench")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "report.json")
	cmd := exec.Command("go", "run", "-tags=purego", "github.com/jthreads/jthreads/bench",
		"-run=^"+workload+"$", "-hotspot=false", "-json="+file,
		fmt.Sprint("-procs=", s.Procs), fmt.Sprint("-runs=", s.Runs), fmt.Sprint("-time=", s.Time))
	if out, err := cmd.CombinedOutput(); err != nil {
		return r, fmt.Errorf("go run -tags=purego, which needs the directory bench: %w: %s", err, bytes.TrimSpace(out))
	}
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	return r, err
}
