//jvet:ignore waitloop This whole file means it.

package uses

import "github.com/jthreads/jthreads/monitor"

func ignoredInThisFile(m *monitor.Monitor) {
	m.Wait() // want `^interrupt:`
}
