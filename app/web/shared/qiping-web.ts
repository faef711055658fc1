export * from 'qiping/web';
