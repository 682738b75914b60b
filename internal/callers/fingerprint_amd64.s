//go:build gc

#include "textflag.h"

// func fingerprint() uint64
TEXT ·fingerprint(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ (TLS), DX
	MOVQ 8(DX), DX // the top of the stack
	SUBQ $16, DX
	MOVQ SP, DI    // the last frame
	MOVQ BP, SI    // this one
	MOVQ $128, CX
	MOVQ $0x9e3779b97f4a7c15, BX
	XORQ AX, AX

frame:
	CMPQ  SI, DI
	JLS   astray
	CMPQ  SI, DX
	JHI   astray
	XORQ  8(SI), AX
	IMULQ BX, AX
	ROLQ  $29, AX
	MOVQ  SI, DI
	MOVQ  (SI), SI
	TESTQ SI, SI
	JEQ   done
	DECQ  CX
	JNE   frame

done:
	MOVQ AX, ret+0(FP)
	RET

astray:
	MOVQ $0, ret+0(FP)
	RET
