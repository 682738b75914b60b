//go:build gc

#include "textflag.h"

// func fingerprint() uint64
TEXT ·fingerprint(SB), NOSPLIT|NOFRAME, $0-8
	MOVD 8(g), R1 // the top of the stack
	SUB  $16, R1
	MOVD RSP, R2  // the last frame: a frame pointer is saved just below its frame
	SUB  $16, R2
	MOVD R29, R3  // this one
	MOVD $128, R4
	MOVD $0x9e3779b97f4a7c15, R5
	MOVD ZR, R0

frame:
	CMP  R2, R3
	BLS  astray
	CMP  R1, R3
	BHI  astray
	MOVD 8(R3), R6
	EOR  R6, R0
	MUL  R5, R0
	ROR  $35, R0
	MOVD R3, R2
	MOVD (R3), R3
	CBZ  R3, done
	SUB  $1, R4
	CBNZ R4, frame

done:
	MOVD R0, ret+0(FP)
	RET

astray:
	MOVD ZR, ret+0(FP)
	RET
