package testkit

import (
	"html"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Browse loads url in a headless browser, and returns the text that its scripts have
// put in <pre id="seen">.
func Browse(t *testing.T, url string) string {
	if testing.Short() {
		t.Skip("runs a browser")
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs chromium on PATH")
	}
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", url,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It will not start as root otherwise.
	}
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), chromium, args...)
	cmd.Stderr = &log
	dom, err := cmd.Output()
	require.NoError(t, err, log.String())
	seen := regexp.MustCompile(`<pre id="seen">(.+?)</pre>`).FindSubmatch(dom)
	require.NotNil(t, seen, "%s\n%s", dom, &log)
	return html.UnescapeString(string(seen[1]))
}
