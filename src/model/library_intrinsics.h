// library_intrinsics.h: the rows of INTRINSICS for the library's algorithms, and the members that their replacements
// touch.
#pragma once

#include "model/object.h"

// clang-format off
#define LIBRARY_INTRINSICS(INTRINSIC) \
    INTRINSIC(MATH_SIN, "java/lang/Math", "sin", "(D)D") \
    INTRINSIC(MATH_COS, "java/lang/Math", "cos", "(D)D") \
    INTRINSIC(MATH_TAN, "java/lang/Math", "tan", "(D)D") \
    INTRINSIC(MATH_EXP, "java/lang/Math", "exp", "(D)D") \
    INTRINSIC(MATH_LOG, "java/lang/Math", "log", "(D)D") \
    INTRINSIC(MATH_LOG10, "java/lang/Math", "log10", "(D)D") \
    INTRINSIC(MATH_POW, "java/lang/Math", "pow", "(DD)D") \
    INTRINSIC(MIN_FLOAT, "java/lang/Math", "min", "(FF)F")\
    INTRINSIC(MIN_DOUBLE, "java/lang/Math", "min", "(DD)D")\
    INTRINSIC(MAX_FLOAT, "java/lang/Math", "max", "(FF)F")\
    INTRINSIC(MAX_DOUBLE, "java/lang/Math", "max", "(DD)D")\
    INTRINSIC(SHORT_REVERSE_BYTES, "java/lang/Short", "reverseBytes", "(S)S")\
    INTRINSIC(CHAR_REVERSE_BYTES, "java/lang/Character", "reverseBytes", "(C)C")\
    INTRINSIC(MULTIPLY_EXACT_LONG, "java/lang/Math", "multiplyExact", "(JJ)J") \
    INTRINSIC(BUILDER_OF_CAPACITY, "java/lang/AbstractStringBuilder", "<init>", "(I)V") \
    INTRINSIC(BUILDER_OF_STRING, "java/lang/AbstractStringBuilder", "<init>", "(Ljava/lang/String;)V") \
    INTRINSIC(ENSURE_CAPACITY, "java/lang/AbstractStringBuilder", "ensureCapacityInternal", "(I)V") \
    INTRINSIC(STRING_CHECK_INDEX, "java/lang/String", "checkIndex", "(II)V") \
    INTRINSIC(STRING_OF_BYTES, "java/lang/String", "<init>", "([BIILjava/nio/charset/Charset;)V") \
    INTRINSIC(ENCODE_UTF8, "java/lang/String", "encodeUTF8_UTF16", "([BZ)[B") \
    INTRINSIC(COPY_MEMORY, "jdk/internal/misc/Unsafe", "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V")\
    INTRINSIC(LATIN1_CHAR_AT, "java/lang/StringLatin1", "charAt", "([BI)C") \
    INTRINSIC(LATIN1_TO_LOWER_CASE, "java/lang/StringLatin1", "toLowerCase", CHANGE_OF_CASE) \
    INTRINSIC(LATIN1_TO_UPPER_CASE, "java/lang/StringLatin1", "toUpperCase", CHANGE_OF_CASE) \
    INTRINSIC(LATIN1_REPLACE, "java/lang/StringLatin1", "replace", "([BCC)Ljava/lang/String;") \
    INTRINSIC(LATIN1_HASH_CODE, "java/lang/StringLatin1", "hashCode", "([B)I") \
    INTRINSIC(LATIN1_COMPARE_TO_UTF16, "java/lang/StringLatin1", "compareToUTF16", "([B[B)I") \
    INTRINSIC(LATIN1_INFLATE_TO_UTF16, "java/lang/StringLatin1", "inflate", "([BI[BII)V") \
    INTRINSIC(UTF16_HASH_CODE, "java/lang/StringUTF16", "hashCode", "([B)I") \
    INTRINSIC(UTF16_COMPARE_TO, "java/lang/StringUTF16", "compareTo", "([B[B)I") \
    INTRINSIC(UTF16_INDEX_OF_CHAR, "java/lang/StringUTF16", "indexOfChar", "([BIII)I") \
    INTRINSIC(UTF16_INDEX_OF, "java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I") \
    INTRINSIC(UTF16_INDEX_OF_LATIN1, "java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I") \
    INTRINSIC(UTF16_GET_CHARS, "java/lang/StringUTF16", "getChars", "([BII[CI)V") \
    INTRINSIC(UTF16_COMPRESS_BYTES, "java/lang/StringUTF16", "compress", "([BI[BII)I") \
    INTRINSIC(UTF16_ENCODE_LATIN1, "java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I") \
    INTRINSIC(ENCODE_LATIN1, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I") \
    INTRINSIC(COPY_OF, "java/util/Arrays", "copyOf", "([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;") \
    INTRINSIC(COPY_OF_RANGE, "java/util/Arrays", "copyOfRange", "([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;") \
    COPIES(INTRINSIC, BOOLEANS, "Z") \
    COPIES(INTRINSIC, BYTES, "B") \
    COPIES(INTRINSIC, SHORTS, "S") \
    COPIES(INTRINSIC, CHARS, "C") \
    COPIES(INTRINSIC, INTS, "I") \
    COPIES(INTRINSIC, LONGS, "J") \
    COPIES(INTRINSIC, FLOATS, "F") \
    COPIES(INTRINSIC, DOUBLES, "D") \
    INTRINSIC(BYTES_EQUAL, "java/util/Arrays", "equals", "([B[B)Z") \
    INTRINSIC(HASH_BYTES, "java/util/Arrays", "hashCode", "([B)I") \
    INTRINSIC(HASH_CHARS, "java/util/Arrays", "hashCode", "([C)I") \
    INTRINSIC(HASH_INTS, "java/util/Arrays", "hashCode", "([I)I") \
    FILLS(INTRINSIC, BOOLEANS, "Z") \
    FILLS(INTRINSIC, BYTES, "B") \
    FILLS(INTRINSIC, SHORTS, "S") \
    FILLS(INTRINSIC, CHARS, "C") \
    FILLS(INTRINSIC, INTS, "I") \
    FILLS(INTRINSIC, LONGS, "J") \
    FILLS(INTRINSIC, FLOATS, "F") \
    FILLS(INTRINSIC, DOUBLES, "D") \
    FILLS(INTRINSIC, REFERENCES, "Ljava/lang/Object;") \
    SORT(INTRINSIC, INTS, "I") \
    SORT(INTRINSIC, LONGS, "J") \
    SORT(INTRINSIC, FLOATS, "F") \
    SORT(INTRINSIC, DOUBLES, "D") \
    INTRINSIC(BASE64_ENCODE, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V") \
    INTRINSIC(BASE64_DECODE, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I") \
    INTRINSIC(CRC32_BYTE, "java/util/zip/CRC32", "update", "(II)I") \
    INTRINSIC(CRC32_BYTES, "java/util/zip/CRC32", "updateBytes0", "(I[BII)I") \
    INTRINSIC(CRC32_MEMORY, "java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I") \
    INTRINSIC(CRC32C_BYTES, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I") \
    INTRINSIC(CRC32C_MEMORY, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I") \
    INTRINSIC(ADLER32_BYTES, "java/util/zip/Adler32", "updateBytes", "(I[BII)I") \
    INTRINSIC(ADLER32_MEMORY, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I") \
    INTRINSIC(BIG_ADD, "java/math/BigInteger", "add", "([I[I)[I") \
    INTRINSIC(BIG_SUBTRACT, "java/math/BigInteger", "subtract", "([I[I)[I") \
    INTRINSIC(BIG_MULTIPLY_BY_WORD, "java/math/BigInteger", "multiplyByInt", "([III)Ljava/math/BigInteger;") \
    INTRINSIC(BIG_MULTIPLY, "java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I") \
    INTRINSIC(BIG_SQUARE, "java/math/BigInteger", "implSquareToLen", "([II[II)[I") \
    INTRINSIC(BIG_MULTIPLY_ADD, "java/math/BigInteger", "implMulAdd", "([I[IIII)I") \
    INTRINSIC(MONTGOMERY_MULTIPLY, "java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I") \
    INTRINSIC(MONTGOMERY_SQUARE, "java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I") \
    INTRINSIC(BIG_SHIFT_LEFT, "java/math/BigInteger", "shiftLeftImplWorker", "([I[IIII)V") \
    INTRINSIC(BIG_SHIFT_RIGHT, "java/math/BigInteger", "shiftRightImplWorker", "([I[IIII)V") \
    INTRINSIC(BIG_MULTIPLY_SUBTRACT, "java/math/MutableBigInteger", "mulsub", "([I[IIII)I") \
    INTRINSIC(DIGEST_BLOCKS, "sun/security/provider/DigestBase", "implCompressMultiBlock0", "([BII)I") \
    INTRINSIC(MD5_BLOCK, "sun/security/provider/MD5", "implCompress", "([BI)V") \
    INTRINSIC(SHA1_BLOCK, "sun/security/provider/SHA", "implCompress", "([BI)V") \
    INTRINSIC(SHA256_BLOCK, "sun/security/provider/SHA2", "implCompress", "([BI)V") \
    INTRINSIC(SHA512_BLOCK, "sun/security/provider/SHA5", "implCompress", "([BI)V") \
    INTRINSIC(AES_ENCRYPT_BLOCK, "com/sun/crypto/provider/AESCrypt", "encryptBlock", "([BI[BI)V") \
    INTRINSIC(AES_DECRYPT_BLOCK, "com/sun/crypto/provider/AESCrypt", "decryptBlock", "([BI[BI)V") \
    INTRINSIC(ECB_ENCRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I") \
    INTRINSIC(ECB_DECRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I") \
    INTRINSIC(CTR_CRYPT, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I") \
    INTRINSIC(CBC_ENCRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)I") \
    INTRINSIC(CBC_DECRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)I") \
    INTRINSIC(GHASH_BLOCKS, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V")

#define CHANGE_OF_CASE "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;"
#define COPIES(INTRINSIC, TYPES, type) \
    INTRINSIC(COPY_OF_##TYPES, "java/util/Arrays", "copyOf", "([" type "I)[" type) \
    INTRINSIC(COPY_OF_RANGE_OF_##TYPES, "java/util/Arrays", "copyOfRange", "([" type "II)[" type)
#define SORT(INTRINSIC, TYPES, type) \
    INTRINSIC(SORT_##TYPES, "java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[" type "III)V")
#define FILLS(INTRINSIC, TYPES, type) \
    INTRINSIC(FILL_##TYPES, "java/util/Arrays", "fill", "([" type type ")V") \
    INTRINSIC(FILL_RANGE_OF_##TYPES, "java/util/Arrays", "fill", "([" type "II" type ")V")

// MEMBER(identifier, class, name, descriptor): a field that a class with intrinsics declares or inherits, or a virtual
// method that it declares.
#define INTRINSIC_MEMBERS(MEMBER) \
    MEMBER(digest_compress, "sun/security/provider/DigestBase", "implCompress", "([BI)V") \
    MEMBER(md5_state, "sun/security/provider/MD5", "state", "[I") \
    MEMBER(sha1_state, "sun/security/provider/SHA", "state", "[I") \
    MEMBER(sha256_state, "sun/security/provider/SHA2", "state", "[I") \
    MEMBER(sha512_state, "sun/security/provider/SHA5", "state", "[J") \
    MEMBER(cipher_encrypt_block, "com/sun/crypto/provider/AESCrypt", "encryptBlock", "([BI[BI)V") \
    MEMBER(aes_round_keys, "com/sun/crypto/provider/AESCrypt", "K", "[I") \
    MEMBER(ecb_cipher, "com/sun/crypto/provider/ElectronicCodeBook", "embeddedCipher", SYMMETRIC_CIPHER) \
    MEMBER(ctr_cipher, "com/sun/crypto/provider/CounterMode", "embeddedCipher", SYMMETRIC_CIPHER) \
    MEMBER(ctr_counter, "com/sun/crypto/provider/CounterMode", "counter", "[B") \
    MEMBER(ctr_key_stream, "com/sun/crypto/provider/CounterMode", "encryptedCounter", "[B") \
    MEMBER(ctr_used, "com/sun/crypto/provider/CounterMode", "used", "I") \
    MEMBER(cbc_cipher, "com/sun/crypto/provider/CipherBlockChaining", "embeddedCipher", SYMMETRIC_CIPHER) \
    MEMBER(cbc_previous, "com/sun/crypto/provider/CipherBlockChaining", "r", "[B")
#define SYMMETRIC_CIPHER "Lcom/sun/crypto/provider/SymmetricCipher;"
// clang-format on

// The offset of each field and the vtable index of each method; 0 until its class is defined.
typedef struct {
#define AS_POSITION(identifier, class, name, descriptor) uint32_t identifier;
    INTRINSIC_MEMBERS(AS_POSITION)
#undef AS_POSITION
} IntrinsicMembers;

extern IntrinsicMembers intrinsic_members;

// If this JDK's class lacks one of the members, returns false, and the class must do without its intrinsics.
bool bind_intrinsic_members(const Class *class);
