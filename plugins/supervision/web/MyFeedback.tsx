import { App, Button, Form, Input, Pagination, Tag } from 'antd';
import { type ReactNode, useState } from 'react';
import {
  type ApiError,
  displayValue,
  ErrorAlert,
  signedInApi,
  t,
  useAsyncAction,
  useGet,
  useUnsavedInput,
  withParams,
} from 'qiping/web';
import { AccountLayout } from '../../login/web/index.ts';
import { OWN_FEEDBACK, type OwnFeedback, SEND_FEEDBACK } from '../protocol.ts';
import './feedback.css';

const PAGE_SIZE = 10;

function FeedbackForm({ onSent }: { onSent: () => void }): ReactNode {
  const [form] = Form.useForm();
  useUnsavedInput(Boolean(Form.useWatch('content', form)));
  const { message } = App.useApp();
  const [error, setError] = useState<ApiError>();
  const [send, isBusy] = useAsyncAction(async (data: object) => {
    setError(undefined);
    await signedInApi.call(SEND_FEEDBACK, { method: 'POST', data }).then(() => {
      void message.success(t('已发送，答复会显示在下面'));
      form.resetFields();
      onSent();
    }, setError);
  });
  return (
    <Form form={form} layout="vertical" className="feedback-form" onFinish={send}>
      <ErrorAlert error={error} />
      <Form.Item
        name="content"
        label={t('反馈内容')}
        rules={[{ required: true, whitespace: true, message: t('请写下您的意见或遇到的问题') }]}
      >
        <Input.TextArea autoSize={{ minRows: 4 }} />
      </Form.Item>
      <Form.Item name="phone" label={t('联系电话')}>
        <Input autoComplete="tel" />
      </Form.Item>
      <Button type="primary" htmlType="submit" loading={isBusy}>
        {t('发送反馈')}
      </Button>
    </Form>
  );
}

function FeedbackItem({ content, time, answer, answerTime }: OwnFeedback): ReactNode {
  return (
    <article className="feedback">
      <header className="muted">
        {displayValue(time, { type: 'instant' })}
        <Tag color={answer ? 'green' : 'blue'}>{answer ? t('已答复') : t('待答复')}</Tag>
      </header>
      <p>{content}</p>
      {answer && (
        <blockquote>
          <header className="muted">{displayValue(answerTime, { type: 'instant' })}</header>
          <p>{answer}</p>
        </blockquote>
      )}
    </article>
  );
}

export default function MyFeedback(): ReactNode {
  const [pageIndex, setPageIndex] = useState(1);
  const { data, error, reload } = useGet<{ totalCount: number; list: OwnFeedback[] }>(
    withParams(OWN_FEEDBACK, { PageIndex: pageIndex, CountPerPage: PAGE_SIZE }),
  );
  return (
    <AccountLayout title={t('我的反馈')}>
      <FeedbackForm onSent={pageIndex === 1 ? reload : () => setPageIndex(1)} />
      <ErrorAlert error={error} retry={reload} />
      {data?.list.map((feedback) => (
        <FeedbackItem key={feedback.id} {...feedback} />
      ))}
      <Pagination
        hideOnSinglePage
        align="end"
        showSizeChanger={false}
        current={pageIndex}
        pageSize={PAGE_SIZE}
        total={data?.totalCount}
        onChange={setPageIndex}
      />
    </AccountLayout>
  );
}
