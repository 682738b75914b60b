//go:build gc && (386 || amd64 || arm || arm64 || loong64 || mips || mipsle || mips64 || mips64le || ppc64 || ppc64le || riscv64 || s390x || wasm)

#include "textflag.h"

// Go's assembler names the current g on every architecture, and leaves only the
// spelling of a move to differ.

#ifdef GOARCH_386
#define STORE_G(to) MOVL (TLS), AX; MOVL AX, to
#endif
#ifdef GOARCH_amd64
#define STORE_G(to) MOVQ (TLS), AX; MOVQ AX, to
#endif
#ifdef GOARCH_arm
#define STORE_G(to) MOVW g, to
#endif
#ifdef GOARCH_arm64
#define STORE_G(to) MOVD g, to
#endif
#ifdef GOARCH_loong64
#define STORE_G(to) MOVV g, to
#endif
#ifdef GOARCH_mips
#define STORE_G(to) MOVW g, to
#endif
#ifdef GOARCH_mipsle
#define STORE_G(to) MOVW g, to
#endif
#ifdef GOARCH_mips64
#define STORE_G(to) MOVV g, to
#endif
#ifdef GOARCH_mips64le
#define STORE_G(to) MOVV g, to
#endif
#ifdef GOARCH_ppc64
#define STORE_G(to) MOVD g, to
#endif
#ifdef GOARCH_ppc64le
#define STORE_G(to) MOVD g, to
#endif
#ifdef GOARCH_riscv64
#define STORE_G(to) MOV g, to
#endif
#ifdef GOARCH_s390x
#define STORE_G(to) MOVD g, to
#endif
#ifdef GOARCH_wasm
#define STORE_G(to) MOVD g, to
#endif

// func getg() *g
TEXT ·getg(SB), NOSPLIT, $0
	STORE_G(ret+0(FP))
	RET
