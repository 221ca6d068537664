#!/usr/bin/env bash
# ffmpeg.sh SOURCE DESTINATION: builds the four libraries of FFmpeg that Earmark links, under the LGPL. They have
# every demuxer and every audio decoder, and nothing for video: a cover is passed on as the bytes that the file holds.
set -euo pipefail
cd "$1"

# FFmpeg lists its audio decoders together, but for these few.
decoders='comfortnoise,dvaudio,eightsvx_*,s302m,speex'
decoders+=$(sed -n '/^\/\* audio codecs/,/^\/\* subtitles/ s/.* ff_\(.*\)_decoder;/,\1/p' libavcodec/allcodecs.c | tr -d '\n')
parsers='aac*,ac3,adx,amr,cook,dca,dolby_e,dvaudio,flac,g72*,gsm,mlp,mpegaudio,opus,sbc,sipr,tak,vorbis,xma'

options=(--prefix=/ --enable-shared --disable-static --disable-debug --disable-doc --disable-programs
  --disable-avdevice --disable-avfilter --disable-postproc --disable-swscale
  --disable-autodetect --enable-pthreads --enable-zlib --disable-network --disable-everything
  --enable-demuxers '--disable-demuxer=av1,obu' "--enable-decoder=$decoders" "--enable-parser=$parsers")
./configure "${options[@]}" >configure.log
grep -qx 'License: LGPL version 2.1 or later' configure.log
# arc4random came with glibc 2.36. Without it, FFmpeg reads /dev/urandom.
sed -i 's/HAVE_ARC4RANDOM 1/HAVE_ARC4RANDOM 0/' config.h

make --jobs "$(nproc)" install-libs "DESTDIR=$2" >make.log 2>&1 || { tail -n 30 make.log >&2; exit 1; }
echo "./configure ${options[*]@Q}" >"$2/configure-line"
