FROM python:3.13-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 bandhop \
    && install -d -o bandhop -m 700 /data
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt /src && rm -rf /src
USER bandhop
ENV BANDHOP_DATA_DIR=/data
VOLUME /data
WORKDIR /data
ENTRYPOINT ["bandhop"]
CMD ["run"]
