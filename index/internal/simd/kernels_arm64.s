//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. Each takes the numbers of vector
// registers, and sets d from n and m.
#define VECTOR(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))
#define SDOT(m, n, d)    VECTOR(0x4E809400, m, n, d) // adds four products of bytes to each lane
#define FMUL4S(m, n, d)  VECTOR(0x6E20DC00, m, n, d)
#define FADD4S(m, n, d)  VECTOR(0x4E20D400, m, n, d)
#define FSUB4S(m, n, d)  VECTOR(0x4EA0D400, m, n, d) // n - m
#define FMAX4S(m, n, d)  VECTOR(0x4E20F400, m, n, d)
#define FMAX2D(m, n, d)  VECTOR(0x4E60F400, m, n, d)
#define FMIN2D(m, n, d)  VECTOR(0x4EE0F400, m, n, d)
#define FMUL2D(m, n, d)  VECTOR(0x6E60DC00, m, n, d)
#define FADDP4S(m, n, d) VECTOR(0x6E20D400, m, n, d) // adds the neighbours in n, then those in m
#define FCMGT4S(m, n, d) VECTOR(0x6EA0E400, m, n, d) // n > m
#define FCMGE4S(m, n, d) VECTOR(0x6E20E400, m, n, d) // n >= m
#define CMGT4S(m, n, d)  VECTOR(0x4EA03400, m, n, d) // n > m, as integers
#define FABS4S(n, d)     VECTOR(0x4EA0F800, 0, n, d)
#define FCVTL(n, d)      VECTOR(0x0E617800, 0, n, d) // widens the lower two floats
#define FCVTL2(n, d)     VECTOR(0x4E617800, 0, n, d) // widens the upper two
#define FCVTN(n, d)      VECTOR(0x0E616800, 0, n, d) // narrows into the lower two floats
#define FCVTN2(n, d)     VECTOR(0x4E616800, 0, n, d) // narrows into the upper two
#define FCVTNS4S(n, d)   VECTOR(0x4E21A800, 0, n, d) // rounds to the nearest integer
#define SCVTF4S(n, d)    VECTOR(0x4E21D800, 0, n, d)
#define FMAXV4S(n, d)    VECTOR(0x6E30F800, 0, n, d)

#define ZERO4(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

// SCORE_ROW scores the row at R4, which it steps past, and appends that to R0. The
// query is at R2 and has R3 codes. F20, F21 and F22 are mul, add and the row's scale.
#define SCORE_ROW \
	VMOVI   $0, V0.B16              \
	VMOVI   $0, V1.B16              \
	MOVD    R2, R8                  \
	MOVD    R3, R9                  \
	VLD1.P  32(R8), [V2.B16, V3.B16] \
	VLD1.P  32(R4), [V4.B16, V5.B16] \
	SDOT(2, 4, 0)                   \
	SDOT(3, 5, 1)                   \
	SUBS    $32, R9                 \
	BGT     -5(PC)                  \
	VADD    V1.S4, V0.S4, V0.S4     \
	VADDV   V0.S4, V0               \
	SCVTF4S(0, 0)                   \
	FMULS   F20, F0                 \
	FADDS   F21, F0                 \
	FMULS   F22, F0                 \
	FMOVS.P F0, 4(R0)

TEXT ·scanFast(SB), NOSPLIT, $0-116
	MOVD  out_base+0(FP), R0
	MOVD  out_len+8(FP), R1
	MOVD  query_base+24(FP), R2
	MOVD  query_len+32(FP), R3
	MOVD  codes_base+48(FP), R4
	MOVD  scales_base+72(FP), R5
	FMOVS mul+104(FP), F20
	FMOVS add+108(FP), F21
	CBZ   R1, done

rows:
	FMOVS.P 4(R5), F22
	SCORE_ROW
	SUBS    $1, R1
	BGT     rows

done:
	RET

TEXT ·gatherFast(SB), NOSPLIT, $0-128
	MOVD  out_base+0(FP), R0
	MOVD  query_base+24(FP), R2
	MOVD  query_len+32(FP), R3
	MOVD  codes_base+48(FP), R10
	MOVD  scales_base+72(FP), R5
	MOVD  ids_base+96(FP), R6
	MOVD  ids_len+104(FP), R1
	FMOVS mul+120(FP), F20
	FMOVS add+124(FP), F21
	CBZ   R1, done

rows:
	MOVWU.P 4(R6), R7
	FMOVS   (R5)(R7<<2), F22
	MADD    R3, R10, R7, R4
	SCORE_ROW
	SUBS    $1, R1
	BGT     rows

done:
	RET

// LOAD_TERMS steps R2 past a block's terms. It leaves mul in V24 and V25, add in
// V26 and V27, and the floor in V28 and V29. Signed products need no sum.
#define LOAD_TERMS \
	ADD    $32, R2                                   \
	VLD1.P 64(R2), [V24.S4, V25.S4, V26.S4, V27.S4] \
	VLD1.P 32(R2), [V28.S4, V29.S4]

// FINISH turns the sums of a block, in registers a and a+1, into scores. V30 holds
// the row's scale.
#define FINISH(a) \
	SCVTF4S(a, a);        SCVTF4S(a+1, a+1)     \
	FMUL4S(24, a, a);     FMUL4S(25, a+1, a+1)  \
	FADD4S(26, a, a);     FADD4S(27, a+1, a+1)  \
	FMUL4S(30, a, a);     FMUL4S(30, a+1, a+1)  \
	FSUB4S(28, a, a);     FSUB4S(29, a+1, a+1)

// These serve row i of a tile, whose ids are at R5.
#define LOCATE(i, row) MOVWU (4*i)(R5), row; MADD R6, R3, row, row
#define STEP(row, a) VLD1R.P 4(row), [V18.S4]; SDOT(18, 16, a); SDOT(18, 17, a+1)
#define STORE(i, a, low, high) \
	MOVWU  (4*i)(R5), R8             \
	ADD    R8<<2, R4, R8             \
	VLD1R  (R8), [V30.S4]            \
	FINISH(a)                        \
	VST1.P [low.S4, high.S4], (R9)(R7)

TEXT ·crossFast(SB), NOSPLIT, $0-160
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R7
	LSR  $1, R7 // An eighth of the floats, in bytes.
	MOVD panel_base+24(FP), R1
	MOVD blocks_base+48(FP), R2
	MOVD blocks_len+56(FP), R19
	MOVD codes_base+72(FP), R3
	MOVD scales_base+96(FP), R4
	MOVD ids+120(FP), R5
	MOVD tile_len+136(FP), R6
	LSR  $3, R6
	CBZ  R19, done

blocks:
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)
	ZERO4(V8, V9, V10, V11)
	ZERO4(V12, V13, V14, V15)
	LOCATE(0, R10)
	LOCATE(1, R11)
	LOCATE(2, R12)
	LOCATE(3, R13)
	LOCATE(4, R14)
	LOCATE(5, R15)
	LOCATE(6, R20)
	LOCATE(7, R21)
	MOVD steps+152(FP), R8

steps:
	VLD1.P 32(R1), [V16.B16, V17.B16]
	STEP(R10, 0)
	STEP(R11, 2)
	STEP(R12, 4)
	STEP(R13, 6)
	STEP(R14, 8)
	STEP(R15, 10)
	STEP(R20, 12)
	STEP(R21, 14)
	SUBS   $1, R8
	BGT    steps

	LOAD_TERMS
	MOVD R0, R9
	STORE(0, 0, V0, V1)
	STORE(1, 2, V2, V3)
	STORE(2, 4, V4, V5)
	STORE(3, 6, V6, V7)
	STORE(4, 8, V8, V9)
	STORE(5, 10, V10, V11)
	STORE(6, 12, V12, V13)
	STORE(7, 14, V14, V15)
	ADD  $32, R0
	SUBS $1, R19
	BGT  blocks

done:
	RET

#define SWEEP_STEP(block, a) VLD1.P 32(block), [V16.B16, V17.B16]; SDOT(18, 16, a); SDOT(18, 17, a+1)
#define SWEEP_STORE(a, low, high) LOAD_TERMS; FINISH(a); VST1.P [low.S4, high.S4], 32(R0)

TEXT ·sweepFast(SB), NOSPLIT, $0-100
	MOVD  out_base+0(FP), R0
	MOVD  panel_base+24(FP), R13
	MOVD  blocks_base+48(FP), R2
	MOVD  blocks_len+56(FP), R3
	MOVD  row_len+80(FP), R5
	FMOVS scale+96(FP), F30
	VDUP  V30.S[0], V30.S4
	CBZ   R3, done

blocks:
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)
	MOVD R13, R10
	ADD  R5<<3, R10, R11
	ADD  R5<<3, R11, R12
	ADD  R5<<3, R12, R13
	MOVD row_base+72(FP), R4
	MOVD R5, R8

steps:
	VLD1R.P 4(R4), [V18.S4]
	SWEEP_STEP(R10, 0)
	SWEEP_STEP(R11, 2)
	SWEEP_STEP(R12, 4)
	SWEEP_STEP(R13, 6)
	SUBS    $4, R8
	BGT     steps

	SWEEP_STORE(0, V0, V1)
	SWEEP_STORE(2, V2, V3)
	SWEEP_STORE(4, V4, V5)
	SWEEP_STORE(6, V6, V7)
	SUBS $4, R3
	BGT  blocks

done:
	RET

// MULTIPLY_ADD adds the products of the next eight floats to registers a and a+1.
// It does not fuse, and dotFast adds in the order of the portable code, so that
// every machine prints the same scores.
#define MULTIPLY_ADD(a) \
	VLD1.P 32(R0), [V16.S4, V17.S4]        \
	VLD1.P 32(R2), [V18.S4, V19.S4]        \
	FMUL4S(18, 16, 16); FMUL4S(19, 17, 17) \
	FADD4S(16, a, a); FADD4S(17, a+1, a+1)

TEXT ·dotFast(SB), NOSPLIT, $0-52
	MOVD a_base+0(FP), R0
	MOVD a_len+8(FP), R1
	MOVD b_base+24(FP), R2
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)

by32:
	CMP $32, R1
	BLT by8
	MULTIPLY_ADD(0)
	MULTIPLY_ADD(2)
	MULTIPLY_ADD(4)
	MULTIPLY_ADD(6)
	SUB $32, R1
	B   by32

by8:
	CMP $8, R1
	BLT reduce
	MULTIPLY_ADD(0)
	SUB $8, R1
	B   by8

reduce:
	FADD4S(4, 0, 0); FADD4S(5, 1, 1); FADD4S(6, 2, 2); FADD4S(7, 3, 3)
	FADD4S(2, 0, 0); FADD4S(3, 1, 1)
	FADD4S(1, 0, 0)
	VEXT  $8, V0.B16, V0.B16, V1.B16
	FADD4S(1, 0, 0)
	VDUP  V0.S[1], V1.S4
	FADDS F1, F0

tail:
	CBZ     R1, done
	FMOVS.P 4(R0), F1
	FMOVS.P 4(R2), F2
	FMULS   F2, F1
	FADDS   F1, F0
	SUB     $1, R1
	B       tail

done:
	FMOVS F0, ret+48(FP)
	RET

TEXT ·stretchFast(SB), NOSPLIT, $0-36
	MOVD  values_base+0(FP), R0
	MOVD  values_len+8(FP), R1
	FMOVD factor+24(FP), F4
	VDUP  V4.D[0], V4.D2
	VMOVI $0, V3.B16

by4:
	SUBS   $4, R1
	BLT    done
	VLD1   (R0), [V0.S4]
	FCVTL(0, 1); FCVTL2(0, 2)
	FMUL2D(4, 1, 1); FMUL2D(4, 2, 2)
	FCVTN(1, 0); FCVTN2(2, 0)
	VST1.P [V0.S4], 16(R0)
	FABS4S(0, 0)
	FADDP4S(0, 0, 0)
	FMAX4S(0, 3, 3)
	B      by4

done:
	FMAXV4S(3, 3)
	FMOVS F3, ret+32(FP)
	RET

TEXT ·roundFast(SB), NOSPLIT, $0-60
	MOVD  codes_base+0(FP), R0
	MOVD  codes_len+8(FP), R1
	MOVD  values_base+24(FP), R2
	FMOVS factor+48(FP), F4
	VDUP  V4.S[0], V4.S4
	VMOVI $0, V3.B16

by8:
	SUBS   $8, R1
	BLT    done
	VLD1.P 32(R2), [V0.S4, V1.S4]
	FMUL4S(4, 0, 0); FMUL4S(4, 1, 1)
	FCVTNS4S(0, 0); FCVTNS4S(1, 1)
	VADD   V0.S4, V3.S4, V3.S4
	VADD   V1.S4, V3.S4, V3.S4
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V0.B16, V0.B16, V0.B16
	VST1.P [V0.B8], 8(R0)
	B      by8

done:
	VADDV V3.S4, V3
	FMOVS F3, ret+56(FP)
	RET

// aboveFast writes eight places at each step, and keeps those that count.
TEXT ·aboveFast(SB), NOSPLIT, $0-64
	MOVD  places_base+0(FP), R0
	MOVD  values_base+24(FP), R1
	MOVD  values_len+32(FP), R2
	FMOVS floor+48(FP), F4
	VDUP  V4.S[0], V4.S4
	MOVD  $·setBits(SB), R3

	// Summed, these weights give the mask in the low byte, and its count in the next.
	VMOVQ $0x0108010401020101, $0x0180014001200110, V5
	MOVD  $0, R4
	MOVD  $0, R5

by8:
	CMP    R2, R5
	BGE    done
	VLD1.P 32(R1), [V0.S4, V1.S4]
	FCMGT4S(4, 0, 0); FCMGT4S(4, 1, 1)
	VUZP1  V1.H8, V0.H8, V0.H8
	VAND   V5.B16, V0.B16, V0.B16
	VADDV  V0.H8, V0
	VMOV   V0.H[0], R6
	AND    $0xff, R6, R7
	FMOVD  (R3)(R7<<3), F0
	VUXTL  V0.B8, V0.H8
	VUXTL2 V0.H8, V1.S4
	VUXTL  V0.H4, V0.S4
	VDUP   R5, V2.S4
	VADD   V2.S4, V0.S4, V0.S4
	VADD   V2.S4, V1.S4, V1.S4
	ADD    R4<<2, R0, R7
	VST1   [V0.S4, V1.S4], (R7)
	ADD    R6>>8, R4
	ADD    $8, R5
	B      by8

done:
	MOVD R4, ret+56(FP)
	RET

// Register i holds four peaks, and register 4+i how many more must reach each. V16 is
// another peak, V20 is zero, V21 is -Inf and V22 the best so far.
#define COUNT(i, missing) FCMGE4S(i, 16, 17); VADD V17.S4, missing.S4, missing.S4
#define KEEP(i, peaks, missing) CMGT4S(20, 4+i, 4+i); VBIT missing.B16, V21.B16, peaks.B16; FMAX4S(i, 22, 22)

// cutoffFast finds the peaks sixteen at a time. Then it counts for each the peaks that
// reach it, and takes the highest that enough do.
TEXT ·cutoffFast(SB), NOSPLIT, $0-44
	MOVD  values_base+0(FP), R0
	MOVD  values_len+8(FP), R1
	MOVD  peaks+24(FP), R2
	MOVWU n+32(FP), R3
	MOVD  $0, R4

findPeaks:
	ADD  R4, R0, R5
	MOVD R1, R6
	VLD1 (R5), [V0.S4, V1.S4, V2.S4, V3.S4]

by64:
	VLD1 (R5), [V4.S4, V5.S4, V6.S4, V7.S4]
	FMAX4S(4, 0, 0); FMAX4S(5, 1, 1); FMAX4S(6, 2, 2); FMAX4S(7, 3, 3)
	ADD  $256, R5
	SUBS $64, R6
	BGT  by64

	ADD  R4, R2, R5
	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R5)
	ADD  $64, R4
	CMP  $256, R4
	BLT  findPeaks

	MOVW  $0xff800000, R5 // -Inf
	VDUP  R5, V21.S4
	VDUP  R5, V22.S4
	VMOVI $0, V20.B16
	MOVD  R2, R0

rankPeaks:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VDUP   R3, V4.S4; VDUP R3, V5.S4; VDUP R3, V6.S4; VDUP R3, V7.S4
	MOVD   R2, R5
	MOVD   $64, R6

others:
	VLD1R.P 4(R5), [V16.S4]
	COUNT(0, V4); COUNT(1, V5); COUNT(2, V6); COUNT(3, V7)
	SUBS    $1, R6
	BGT     others

	KEEP(0, V0, V4); KEEP(1, V1, V5); KEEP(2, V2, V6); KEEP(3, V3, V7)
	SUBS $64, R4
	BGT  rankPeaks

	FMAXV4S(22, 22)
	FMOVS F22, ret+40(FP)
	RET

TEXT ·skipBelowFast(SB), NOSPLIT, $0-40
	MOVD  values_base+0(FP), R0
	MOVD  values_len+8(FP), R1
	FMOVS floor+24(FP), F4
	MOVD  $0, R2

by8:
	SUBS   $8, R1
	BLT    done
	VLD1.P 32(R0), [V0.S4, V1.S4]
	FMAX4S(1, 0, 0)
	FMAXV4S(0, 0)
	FCMPS  F4, F0
	BHI    done
	ADD    $8, R2
	B      by8

done:
	MOVD R2, ret+32(FP)
	RET

TEXT ·maxFast(SB), NOSPLIT, $0-28
	MOVD values_base+0(FP), R0
	MOVD values_len+8(FP), R1
	VLD1 (R0), [V0.S4, V1.S4, V2.S4, V3.S4]

by16:
	VLD1.P 64(R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	FMAX4S(4, 0, 0); FMAX4S(5, 1, 1); FMAX4S(6, 2, 2); FMAX4S(7, 3, 3)
	SUBS   $16, R1
	BGT    by16

	FMAX4S(2, 0, 0); FMAX4S(3, 1, 1)
	FMAX4S(1, 0, 0)
	FMAXV4S(0, 0)
	FMOVS F0, ret+24(FP)
	RET

// insertFast makes each place of the list max(itself, min(the one before, key)).
TEXT ·insertFast(SB), NOSPLIT, $0-48
	MOVD keys_base+24(FP), R2
	MOVD keys_len+32(FP), R3

keys:
	CBZ     R3, done
	SUB     $1, R3
	VLD1R.P 8(R2), [V0.D2]
	VMOV    V0.B16, V1.B16
	MOVD    list_base+0(FP), R0
	MOVD    list_len+8(FP), R1

places:
	CBZ    R1, keys
	VLD1   (R0), [V2.D2]
	VEXT   $8, V2.B16, V1.B16, V3.B16
	VMOV   V2.B16, V1.B16
	FMIN2D(0, 3, 3)
	FMAX2D(2, 3, 3)
	VST1.P [V3.D2], 16(R0)
	SUB    $2, R1
	B      places

done:
	RET

#define PREFETCH(first, size) \
	PRFM (first), PLDL1KEEP \
	ADD  $64, first         \
	SUBS $64, size          \
	BGT  -3(PC)

TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD first+0(FP), R0
	MOVD size+8(FP), R1
	PREFETCH(R0, R1)
	RET

TEXT ·prefetchRows(SB), NOSPLIT, $0-80
	MOVD codes_base+0(FP), R0
	MOVD scales_base+24(FP), R1
	MOVD ids_base+48(FP), R2
	MOVD ids_len+56(FP), R3
	MOVD stride+72(FP), R4

rows:
	CBZ     R3, done
	SUB     $1, R3
	MOVWU.P 4(R2), R5
	ADD     R5<<2, R1, R6
	PRFM    (R6), PLDL1KEEP
	MADD    R4, R0, R5, R6
	MOVD    R4, R7
	PREFETCH(R6, R7)
	B       rows

done:
	RET
